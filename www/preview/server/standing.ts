/** What the server holds, and how each flow in this browser stands to it. */

import { computed, signal } from "@preact/signals";
import { asObject, asText, parsed, same } from "../document/json.js";
import { current, type Published, type Shelved } from "../document/shelf.js";
import { ownServer, type ServedFlow, type ServerFacts } from "./api.js";

/** Whether a server that can publish serves this page. A static host cannot. */
export const canPublish = signal(false);

/** The server as it last answered, for as long as someone is signed in. */
export const server = signal<(ServerFacts & { flows: ServedFlow[] }) | undefined>(undefined);

export const isOwner = computed(() => server.value !== undefined && !server.value.flow);

/** The server's address as visitors reach it. */
export const publicUrl = computed(() => server.value?.publicUrl ?? ownServer);

export function servedFlow(id: string): ServedFlow | undefined {
  return server.value?.flows.find((flow) => flow.id === id);
}

export function resultsUrl(id?: string): string {
  return `${ownServer}/results/${id ? `#${new URLSearchParams({ flow: id })}` : ""}`;
}

export function isSameFlow(one: string, other: string): boolean {
  return same(parsed(one), parsed(other));
}

/** A flow in this browser that was published, or opened from the server. */
export interface Standing {
  /** The version that it was edited from. */
  base: Published;
  live: ServedFlow;
  hasChanges: boolean;
  /** Whether someone has published another version since. */
  isBehind: boolean;
}

export function standingOf({ text, published: base }: Shelved): Standing | undefined {
  const live = base && servedFlow(base.id);
  const id = asText(asObject(parsed(text)).id ?? base?.id);
  // What a client's key was shown has no secrets, so the owner must not publish it as the same flow.
  if (!live || id !== live.id || base.byClient === isOwner.value) return undefined;
  return { base, live, hasChanges: !isSameFlow(text, base.text), isBehind: base.version !== live.version };
}

export const standing = computed(() => standingOf(current.value));
