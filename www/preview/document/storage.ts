/** The browser's storage, which may be blocked, full, or hold anything. */

import { effect, type Signal, signal } from "@preact/signals";
import { type Json, parsed } from "./json.js";

export type Area = "localStorage" | "sessionStorage";

export const PREFIX = "askback-preview:1:";

export function read(key: string, area: Area = "localStorage"): Json | undefined {
  try {
    return parsed(window[area].getItem(PREFIX + key) ?? "");
  } catch {
    return undefined;
  }
}

/** Stores a value, or removes it if it is `undefined`, and says whether that worked. */
export function write(key: string, value: unknown, area: Area = "localStorage"): boolean {
  try {
    if (value === undefined) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function keysUnder(start: string): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

/** A signal that survives a reload, and follows other tabs. `revive` makes its value from whatever is stored. */
export function kept<T>(key: string, revive: (stored: Json | undefined) => T, area?: Area): Signal<T> {
  const value = signal(revive(read(key, area)));
  effect(() => void write(key, value.value, area));
  addEventListener("storage", (event) => {
    if (event.key === PREFIX + key) value.value = revive(read(key, area));
  });
  return value;
}

/** A `revive` for one of a few words. The first is the default. */
export function oneOf<const T extends string>(...words: [T, ...T[]]): (stored: Json | undefined) => T {
  return (stored) => words.find((word) => word === stored) ?? words[0];
}
