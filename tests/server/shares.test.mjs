// What one client may take of the tokens, the model's places and the store.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gated, scripted } from "../support/mocks.mjs";
import { askback, assertRefused, folderOf, serve, until } from "../support/server.mjs";
import { form, helpdesk, SAM } from "./support/flows.mjs";

const BEHIND_PROXY = ["--trust-proxy", "127.0.0.1"];
const client = (number) => ({ headers: { "x-forwarded-for": `192.0.2.${number}` } });
const costing = (tokens) => ({ body: { ...SAM.body, usage: { total_tokens: tokens } } });

test("by default a client has a few percent of the day's tokens, on /tasks and /chat together", async (t) => {
  const llm = await scripted(t, costing(100_000));
  const server = await serve(t, [form({ onModelError: "end" }), helpdesk()], { llm, flags: BEHIND_PROXY });
  const chat = (from) => server.visit("/v1/flows/helpdesk/chat", { message: "Hello" }, from);
  assert.deepEqual([(await server.task({}, client(1))).status, (await chat(client(1))).status], [200, 200]);
  for (const refused of [await server.task({}, client(1)), await chat(client(1))]) {
    assertRefused(refused, 503, "budget_exhausted", true);
    assert.match(refused.json.error.message, /this client/);
  }
  assert.equal((await server.task({}, client(2))).status, 200);
  const body = { session_id: "s", payload: { user_message: "Hello" } };
  assert.equal((await server.call("/v1/flows/helpdesk/execute", body, client(1))).status, 200);
  await until(() => server.log().includes("--client-tokens-per-day"));
});

test("a task that is padded beyond what its step can need reaches no model", async (t) => {
  const llm = await scripted(t, SAM);
  const server = await serve(t, [form()], { llm });
  const padding = "x".repeat(1000);
  for (const padded of [
    { values: { age: padding } },
    { values: { name: [padding] } },
    { proposed: { name: padding } },
    { quotes: { name: padding } },
  ]) {
    assertRefused(await server.task(padded), 400, "invalid_task");
  }
  assert.equal(llm.requests.length, 0);
  assert.equal((await server.task({ values: { name: padding, age: 30 } })).status, 200);
});

test("with the budget spent, a step that may ask goes on without the model, in a page and on the server", async (t) => {
  const { createConversation } = await import("../../dist/index.js");
  const llm = await scripted(t, SAM);
  const flow = form({ onModelError: "ask", question: "Where?", fields: [{ name: "town", label: "town" }] });
  const server = await serve(t, [flow], { llm, flags: ["--tokens-per-day", "0"] });
  const chat = await createConversation({ endpoint: server.url, flowId: "form" });
  await chat.start();
  await chat.reply("why do you ask?");
  assert.equal((await chat.reply("Little Snoring")).values.town, "Little Snoring");
  await server.say();
  await server.say("why do you ask?");
  assert.match((await server.say("Great Snoring")).output.messages[0], /^Did you mean “Great Snoring”/);
  assert.equal((await server.say("yes")).output.values.town, "Great Snoring");
  assert.equal(llm.requests.length, 0);
});

test("the log and the metrics warn before the budget runs out", async (t) => {
  const llm = await scripted(t, costing(70), costing(12), costing(1));
  const server = await serve(t, [form()], { llm, flags: ["--tokens-per-day", "100"] });
  for (let task = 0; task < 3; task++) assert.equal((await server.task()).status, 200);
  const metrics = (await server.call("/metrics")).text;
  assert.match(metrics, /^askback_budget_used_tokens 83$/m);
  assert.match(metrics, /^askback_budget_limit_tokens 100$/m);
  await server.stop("SIGTERM");
  const lines = server.log().trim().split("\n").map(JSON.parse);
  assert.deepEqual(
    lines.filter(({ percent }) => percent).map(({ level, percent, used }) => [level, percent, used]),
    [["WARN", 80, 82]],
  );
});

test("a client holds a few of the model's places, and all clients together leave the backend its own", async (t) => {
  const held = gated(SAM);
  const llm = await scripted(t, held);
  const server = await serve(t, [form()], { llm, flags: [...BEHIND_PROXY, "--max-model-calls", "8"] });
  const waiting = [];
  async function hold(...requests) {
    waiting.push(...requests);
    await until(() => llm.requests.length === waiting.length);
  }
  await hold(...[1, 1, 1, 1].map((number) => server.task({}, client(number))));
  const own = await server.task({}, client(1));
  assertRefused(own, 503, "overloaded", true);
  assert.match(own.json.error.message, /this client/);
  await hold(server.task({}, client(2)), server.task({}, client(3)));
  assertRefused(await server.task({}, client(4)), 503, "overloaded", true);
  await hold(
    ...["a", "b"].map((session_id) => server.execute("Sam, unless my twin comes instead", { session_id })),
  );
  held.open();
  for (const { status } of await Promise.all(waiting)) assert.equal(status, 200);
  assert.equal((await server.task({}, client(1))).status, 200);
});

test("the server does not start if browsers would have no place", async (t) => {
  const cwd = folderOf(t, { "flows/form.json": form() });
  const { code, stderr } = await askback(["serve", "--flows", "flows", "--backend-model-calls", "64"], {
    cwd,
  });
  assert.equal(code, 1);
  assert.match(stderr, /--backend-model-calls must be less than --max-model-calls/);
});

test("a client that has stored its share can still read its run, and others can still write", async (t) => {
  const flags = [...BEHIND_PROXY, "--client-bytes-per-day", "15000"];
  const fields = ["first", "second"].map((name) => ({ name, label: name }));
  const server = await serve(t, [form({ fields }, { public: true })], { flags });
  const { token } = (await server.chat({}, client(1))).json;
  const { turn } = (await server.chat({ token, message: "long ".repeat(3000) }, client(1))).json;
  assertRefused(await server.chat({ token, message: "more" }, client(1)), 429, "rate_limited", true);
  assertRefused(await server.chat({}, client(1)), 429, "rate_limited", true);
  assert.deepEqual((await server.chat({ token }, client(1))).json.turn, turn);
  assert.equal((await server.chat({}, client(2))).status, 200);
});
