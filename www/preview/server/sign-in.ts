/** Signing in and out, and keeping up with the server meanwhile. */

import { batch, effect, untracked } from "@preact/signals";
import { asObject } from "../document/json.js";
import { selection } from "../document/selection.js";
import {
  current,
  isUntouched,
  open,
  remove,
  type Shelved,
  shelf,
  shelve,
  update,
} from "../document/shelf.js";
import { api, followSignInsElsewhere, signInToken } from "./api.js";
import { publishedAs } from "./publishing.js";
import { canPublish, server, standingOf } from "./standing.js";

/** Finds out whether a server serves this page. */
export async function findServer(): Promise<void> {
  const answer = await fetch("server.json")
    .then((response) => response.json())
    .catch(() => undefined);
  canPublish.value = asObject(answer).publishing === true;
}

/** Reads the server again. Flows with no changes of their own take what was published since. */
export async function refresh(): Promise<void> {
  const token = signInToken.peek();
  const [facts, flows] = await Promise.all([api.facts(), api.flows()]);
  if (token !== signInToken.peek()) return;
  server.value = { ...facts, flows };
  await Promise.all(shelf.value.map(catchUp));
}

async function catchUp(flow: Shelved): Promise<void> {
  const standing = standingOf(flow);
  if (!standing?.isBehind || standing.hasChanges) return;
  const { id, version } = standing.base;
  const [source, versions] = await Promise.all([api.source(id), api.versions(id)]);
  // If the server lacks the version that is here, as after a change of its data folder, this is the only copy.
  const isKept = versions.some((earlier) => earlier.version === version);
  if (isKept && shelf.value.includes(flow))
    update({ text: source.text, published: publishedAs(id, source) }, flow.key);
}

/** Opens one of the server's flows, with any changes that this browser has made to it. */
export async function openServed(id: string): Promise<void> {
  const known = shelf.value.findLast((flow) => standingOf(flow)?.live.id === id);
  const source = known ?? (await api.source(id));
  batch(() => {
    const left = current.value;
    open("key" in source ? source.key : shelve({ text: source.text, published: publishedAs(id, source) }));
    if (isUntouched(left)) remove(left.key);
    selection.value = ["steps", 0];
  });
}

/** Leaves in this browser only the flows that the server does not have as they are. */
export async function signOut(): Promise<void> {
  for (const flow of shelf.value) {
    const standing = standingOf(flow);
    if (standing && !standing.hasChanges && !standing.isBehind) remove(flow.key);
  }
  await api.signOut();
}

/** Reads the server at each sign-in, and whenever the author comes back to the page. */
export function followServer(): void {
  if (!canPublish.value) return;
  // A failure here is told by the next thing that the author asks of the server.
  const quietly = (work: Promise<void>) => void work.catch(() => undefined);
  const begin = async () => {
    await refresh();
    const only = server.value?.flow;
    if (only && isUntouched(current.value)) await openServed(only);
  };
  followSignInsElsewhere();
  effect(() => {
    server.value = undefined;
    if (signInToken.value) untracked(() => quietly(begin()));
  });
  addEventListener("focus", () => signInToken.value && quietly(refresh()));
}
