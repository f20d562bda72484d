/** The flows that were deleted in this browser. Each can be brought back for 30 days. */

import { batch, signal } from "@preact/signals";
import { asObject } from "./json.js";
import { open, remove, revived, type Shelved, shelve } from "./shelf.js";
import { keysUnder, PREFIX, read, write } from "./storage.js";

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;
const BIN = "deleted:";

function stored(): Shelved[] {
  return keysUnder(BIN)
    .sort()
    .map((key) => revived(key.slice(BIN.length), read(key)));
}

export const bin = signal<Shelved[]>([]);

export function moveToBin(flow: Shelved): void {
  // First, so that a full storage has room for it.
  remove(flow.key);
  write(BIN + flow.key, { ...flow, deletedAt: Date.now() });
  bin.value = [...bin.value.filter(({ key }) => key !== flow.key), flow];
}

export function deleteForGood(key: string): void {
  write(BIN + key, undefined);
  bin.value = bin.value.filter((flow) => flow.key !== key);
}

export function restore(flow: Shelved): void {
  deleteForGood(flow.key);
  batch(() => open(shelve(flow)));
}

/** Empties the bin of what is too old, and follows what other tabs put in it. */
export function keepBin(): void {
  for (const key of keysUnder(BIN)) {
    if (Date.now() - Number(asObject(read(key)).deletedAt) > KEPT_MS) write(key, undefined);
  }
  bin.value = stored();
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX + BIN)) bin.value = stored();
  });
}
