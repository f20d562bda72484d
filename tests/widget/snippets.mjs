// The fenced blocks of docs/embedding.md, each named by the word after its language.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

export const MANUAL = readFileSync("docs/embedding.md", "utf8");
export const SNIPPETS = new Map(
  [...MANUAL.matchAll(/^```\w* ?(.*)\n([\s\S]*?)^```$/gm)].map(([, name, code]) => [name, code]),
);

/** A snippet, with `server` in place of the manual's example server. */
export function snippet(name, server = "") {
  assert.ok(SNIPPETS.has(name), `docs/embedding.md has no snippet "${name}"`);
  return SNIPPETS.get(name).replaceAll("https://chat.example.com", server);
}
