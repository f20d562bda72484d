// A flow in several languages, in the wasm core.
import assert from "node:assert/strict";
import { test } from "node:test";
import { flowWarnings, promptFor } from "../../dist/authoring.js";
import { createConversation } from "../../dist/index.js";

const king = { value: "k", label: { en: "King", fr: "Grand lit", zh: "大床" } };
const flow = {
  id: "hotel",
  locales: ["en-CA", "fr-CA", "zh"],
  messages: { done: { en: "Booked.", fr: "Réservé.", zh: "订好了。" } },
  steps: [
    {
      id: "q",
      type: "questioner",
      question: { en: "Which room?", fr: "Quelle chambre ?", zh: "要哪种房？" },
      fields: [{ name: "room", label: { en: "room", fr: "chambre", zh: "房型" }, enum: [king, "Loft"] }],
    },
  ],
};
const first = async (options) => (await createConversation({ flow, ...options })).start();

// This test comes first, so that the core has not been given French yet.
test("a conversation goes on in the language that it began in", async () => {
  const begun = await createConversation({ flow, locale: "fr", build: "full" });
  await begun.start();
  const chat = await createConversation({ flow, locale: "en", snapshot: begun.snapshot() });
  const turn = await chat.reply("le grand lit, merci");
  assert.deepEqual([turn.locale, turn.output.room, turn.messages], ["fr-CA", "k", ["Réservé."]]);
});

test("the language is the option's, else the page's, else the first", async (t) => {
  assert.deepEqual((await first({ locale: "zh-Hant-TW" })).messages, ["要哪种房？"]);
  assert.equal((await first({ locale: "de" })).locale, "en-CA");
  assert.equal((await first()).locale, "en-CA");
  globalThis.document = { documentElement: { lang: "fr-FR" } };
  t.after(() => delete globalThis.document);
  assert.equal((await first()).locale, "fr-CA");
  assert.equal((await first({ locale: "en" })).locale, "en-CA");
  await assert.rejects(first({ locale: 5 }), { code: "invalid_input" });
});

test("a model is prompted with the conversation's own labels", async () => {
  const tasks = [];
  const transport = async (task) => tasks.push(task) && { values: {} };
  const chat = await createConversation({ flow, locale: "fr", transport });
  await chat.start();
  await chat.reply("quelque chose de calme qui donne sur la cour");
  const prompt = JSON.stringify(await promptFor(flow, tasks[0]));
  assert.match(prompt, /Grand lit/);
  assert.doesNotMatch(prompt, /King/);
});

test("Jinja in any one language loads a build that has it", async () => {
  const text = { en: "Bye", fr: "{% if true %}Salut{% endif %}" };
  const steps = [{ id: "bye", type: "end", text }];
  const turn = await first({ flow: { id: "f", locales: ["en", "fr"], steps }, locale: "fr" });
  assert.deepEqual(turn.messages, ["Salut"]);
});

test("a warning has a kind and a path, and is given once for all languages", async () => {
  const steps = [{ id: "bye", type: "end" }, ...flow.steps];
  const warnings = await flowWarnings(JSON.stringify({ ...flow, steps }));
  assert.deepEqual(
    warnings.map(({ kind, path }) => [kind, path]),
    [["unreachable", "steps[1]"]],
  );
  assert.deepEqual(await flowWarnings("{"), []);
});
