// A flow in several languages, on the server.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";
import { scripted } from "../support/mocks.mjs";
import { askback, folderOf, serve } from "../support/server.mjs";

const king = { value: "k", label: { en: "King", fr: "Grand lit" } };
const ask = {
  id: "q",
  type: "questioner",
  question: { en: "Which room?", fr: "Quelle chambre ?" },
  fields: [{ name: "room", label: "room", enum: [king, "Loft"], restricted: true }],
};
const bye = { id: "bye", type: "end", text: { en: "Booked.", fr: "Réservé." } };
const hotel = {
  id: "hotel",
  name: { en: "Hotel", fr: "Hôtel" },
  locales: ["en", "fr-CA"],
  steps: [ask, bye],
};

test("a run keeps the language that it began in, on every channel", async (t) => {
  const { url } = await scripted(t, { body: {} }, { body: {} });
  const steps = [ask, { id: "save", type: "tool", tool: "save" }, bye];
  const server = await serve(t, [{ ...hotel, public: true, tools: [{ name: "save", url }], steps }]);

  const where = { endpoint: server.url, flowId: "hotel" };
  const begun = await createConversation({ ...where, locale: "fr" });
  assert.deepEqual((await begun.start()).messages, ["Quelle chambre ?"]);
  const chat = await createConversation({ ...where, locale: "en", snapshot: begun.snapshot() });
  const last = await chat.reply("le grand lit, merci");
  assert.deepEqual([last.locale, last.messages], ["fr-CA", ["Réservé."]]);

  const execute = async (more) =>
    (await server.call("/v1/flows/hotel/execute", { session_id: "s", ...more })).json.output.messages;
  assert.deepEqual(await execute({ locale: "fr-FR" }), ["Quelle chambre ?"]);
  assert.deepEqual(await execute({ payload: { user_message: "Grand lit" } }), ["Réservé."]);
  assert.deepEqual(await execute({}), ["Which room?"]);

  const { name, locale, locales } = (await server.visit("/v1/flows/hotel?locale=fr")).json;
  assert.deepEqual([name, locale, locales], ["Hôtel", "fr-CA", ["en", "fr-CA"]]);
  const { turn } = (await server.visit("/v1/flows/hotel/opening?locale=fr")).json;
  assert.deepEqual(turn.messages, ["Quelle chambre ?"]);
});

test("the console takes a language, and check warns without failing", async (t) => {
  const flow = { ...hotel, steps: [...hotel.steps, { id: "late", type: "end" }] };
  const file = join(folderOf(t, { "hotel.json": JSON.stringify(flow) }), "hotel.json");
  const talked = await askback(["chat", file, "--locale", "fr"], { input: "Loft\n" });
  assert.match(talked.stdout, /Quelle chambre \?.*Réservé\./s);
  const checked = await askback(["check", file]);
  assert.match(checked.stdout, /ok, runs in the browser/);
  assert.match(checked.stderr, /warning: steps\[2\]: never runs/);
});
