import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { ask } from "askback/ask";

/** A Wednesday morning in Paris. */
export const CLOCK = { now: "2026-03-11T09:00:00+01:00", timeZone: "Europe/Paris" };

/** Plays the replies. `said` is all that askback said, and `result` is missing while it still asks. */
export async function play(request, ...replies) {
  const chat = await ask({ message: "Tell me.", ...CLOCK, ...request });
  let turn = await chat.start();
  for (const reply of replies) turn = await chat.reply(reply);
  const own = chat.transcript().filter(({ role }) => role === "assistant");
  const result = turn.state === "done" ? await chat.result : undefined;
  return { chat, turn, result, content: result?.content, said: own.map(({ text }) => text).join("\n") };
}

/** The name of the field that a turn asks for. */
export const asked = (turn) => turn.fields.find((field) => field.asked)?.name;

const SNIPPETS = new Map(
  [...readFileSync("docs/ask.md", "utf8").matchAll(/^```\w+ (.+)\n([\s\S]*?)^```$/gm)].map(
    ([, name, code]) => [name, code],
  ),
);

export const linesOf = (name) => SNIPPETS.get(name).split("\n").filter(Boolean).length;

/** Saves a snippet of docs/ask.md where it can import the package and the SDKs, and gives its path. */
export function savedSnippet(name) {
  const path = resolve(`target/snippets/${name}.${name === "react" ? "jsx" : "js"}`);
  mkdirSync("target/snippets", { recursive: true });
  writeFileSync(path, SNIPPETS.get(name));
  return path;
}

export const importSnippet = (name) => import(pathToFileURL(savedSnippet(name)));
