// The npm entry against the real server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";
import { calls, fails, says, scripted } from "../support/mocks.mjs";
import { serve } from "../support/server.mjs";
import { KIM, NAMED, party } from "./support.mjs";

const agent = {
  id: "form",
  public: true,
  steps: [{ id: "a", type: "agent", clarification: { enabled: true } }],
};
const asks = calls(["ask_user", { question: "Where?", suggestions: ["Paris", "Lyon"], restricted: true }]);
const open = (server, more) => createConversation({ endpoint: `${server.url}/`, flowId: "form", ...more });

test("only what the core cannot settle is relayed", async (t) => {
  const llm = await scripted(t, says(KIM));
  const chat = await open(await serve(t, [party], { llm }));
  await chat.start();
  await chat.reply(NAMED);
  const { output, modelCalls } = await chat.reply("three of us");
  assert.deepEqual([output.name, output.people, modelCalls, llm.requests.length], ["Kim", 3, 1, 1]);
});

test("a model that fails, or a server that is away, loses nothing", async (t) => {
  const server = await serve(t, [party], { llm: await scripted(t, fails(400)) });
  const [failing, stranded] = [await open(server), await open(server)];
  await Promise.all([failing.start(), stranded.start()]);
  assert.equal((await failing.reply(NAMED)).state, "asking");
  await assert.rejects(open(server, { flowId: "other" }), { code: "unknown_flow" });
  await server.stop();
  await assert.rejects(stranded.reply(NAMED), { code: "unavailable" });
  assert.equal((await stranded.reply({ values: { name: "Kim", people: 2 } })).status, 0);
});

test("a server with no model gets one field at a time", async (t) => {
  const chat = await open(await serve(t, [party]));
  assert.equal((await chat.start()).messages.at(-1), "Please tell me: name.");
  await chat.reply("Kim");
  assert.equal((await chat.reply("2")).output.name, "Kim");
});

test("an unlisted answer to an agent is refused in place, and the run resumes from a snapshot", async (t) => {
  const llm = await scripted(t, asks, says("Booked."));
  const server = await serve(t, [agent], { llm });
  const chat = await open(server);
  const { id } = await chat.start("A room, please");
  const requests = t.mock.method(globalThis, "fetch");
  const refused = await chat.reply("Rome");
  assert.deepEqual(
    [refused.id, refused.messages, requests.mock.callCount()],
    [id, ["Where?\nPlease choose one of these: Paris, Lyon."], 0],
  );

  const resumed = await open(server, { snapshot: chat.snapshot() });
  assert.equal((await resumed.start("A room, please")).id, id);
  assert.deepEqual((await resumed.reply("the second")).messages, ["Booked."]);
  const texts = resumed.transcript().map(({ text }) => text.split("\n")[0]);
  assert.deepEqual(texts, ["A room, please", "Where?", "Rome", "Where?", "the second", "Booked."]);
  await assert.rejects(resumed.reply("more"), { code: "finished" });
});

test("a reply whose answer was lost is carried out once when it is sent again", async (t) => {
  const llm = await scripted(t, asks, asks, says("Booked."));
  const chat = await open(await serve(t, [agent], { llm }));
  await chat.start("Two rooms, please");
  const real = globalThis.fetch;
  const lose = (request) => real(request).then(() => Promise.reject(new TypeError("lost")));
  t.mock.method(globalThis, "fetch", lose, { times: 1 });
  await assert.rejects(chat.reply("Paris"), { code: "unavailable" });
  assert.deepEqual([(await chat.reply("Paris")).messages, llm.requests.length], [["Where?"], 2]);
});
