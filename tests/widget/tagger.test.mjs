// The tagger is a download of its own, which only a flow that asks for a name makes.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { AREA, asking } from "./flows.mjs";
import { visit } from "./visit.mjs";

const NAME = { name: "name", label: "name", format: "name" };

const taggers = ({ sent }) => sent.flatMap(({ path }) => path.match(/tagger-(\w+)/)?.[1] ?? []);

/** Serves every copy of the English tagger by `respond`, which is given its text. */
function englishTagger(respond) {
  const paths = readdirSync("dist", { recursive: true }).filter((path) => /tagger-en.*\.js$/.test(path));
  const serve = (path) => (_, response) =>
    respond(response.setHeader("content-type", "text/javascript"), readFileSync(`dist/${path}`));
  return Object.fromEntries(paths.map((path) => [`/dist/${path}`, serve(path)]));
}

test("a flow that asks for a name fetches the tagger of its own language, and any other none", async (t) => {
  const named = await visit(t, { flow: asking([NAME], {}, "fr") });
  await named.type("Lefebvre");
  assert.equal((await named.output()).name, "Lefebvre");
  assert.deepEqual(taggers(named.site), ["fr"]);

  const unnamed = await visit(t, { flow: asking([AREA]) });
  await unnamed.type("Bar");
  await unnamed.output();
  assert.deepEqual(taggers(unnamed.site), []);
});

test("neither the first question nor a button waits for the tagger", async (t) => {
  let send;
  const wanted = new Promise((resolve) => (send = resolve));
  const files = englishTagger((response, script) => wanted.then(() => response.end(script)));
  // With no long timers, whatever waited for the tagger would wait for good.
  const script = "const later = setTimeout; setTimeout = (run, ms) => (ms >= 5000 ? 0 : later(run, ms));";
  const chat = await visit(t, { flow: asking([AREA, NAME]), files, script });
  await chat.pick("Bar");
  await chat.asked("name");
  send();
  await chat.type("okafor");
  assert.equal((await chat.output()).name, "okafor");
});

test("a name can still be given if the tagger cannot be fetched", async (t) => {
  const files = englishTagger((response) => response.writeHead(503).end());
  const chat = await visit(t, { flow: asking([NAME]), files });
  await chat.type("hana");
  await chat.asked("Did you mean");
  await chat.type("hana");
  assert.equal((await chat.output()).name, "hana");
});
