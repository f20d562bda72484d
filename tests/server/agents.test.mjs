// An agent's run on the server: going on after an outage, its limits, and approvals that are repeated.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";
import { calls, fails, mock, says, scripted } from "../support/mocks.mjs";
import { assertRefused, serve } from "../support/server.mjs";
import { ASK_CITY, helpdesk, LOOKUP, survey } from "./support/flows.mjs";

/** An outage that is to last longer than the deadline, so that it is not waited for. */
const OUTAGE = fails(503, {}, { "retry-after": "3600" });

const open = (server, more) => createConversation({ endpoint: server.url, flowId: "helpdesk", ...more });

function repeated(times, step) {
  const flow = helpdesk(null, step);
  return { ...flow, steps: [{ id: "each", type: "repeat", times, steps: flow.steps }] };
}

test("after an outage and a restart, a retry goes on from the model's call", async (t) => {
  const [llm, tool] = [
    await scripted(t, calls(LOOKUP), OUTAGE, says("Booked.")),
    await scripted(t, { body: {} }),
  ];
  const server = await serve(t, [helpdesk(tool)], { llm });
  const first = await open(server);
  assert.equal((await first.start("Book it")).error.retryable, true);
  await server.crash();
  const chat = await open(server, { snapshot: first.snapshot() });
  const turn = await chat.retry();
  assert.deepEqual([turn.messages, turn.error, tool.requests.length], [["Booked."], null, 1]);
  assert.equal(llm.requests[2].text, llm.requests[1].text);
  await assert.rejects(chat.retry(), { code: "finished" });
});

test("/execute retries a tool step under the same key, and a second retry changes nothing", async (t) => {
  const tool = await scripted(t, OUTAGE, { body: {} });
  const server = await serve(t, [survey(tool, 2)]);
  await server.say();
  const failed = await server.say("apple");
  assert.deepEqual([failed.status, failed.failure.retryable], ["failed", true]);
  assert.deepEqual((await server.say(undefined, { retry: true })).output.messages, ["Word 1?"]);
  const again = await server.say(undefined, { retry: true });
  assert.deepEqual([again.ignored, again.output.messages], [true, ["Word 1?"]]);
  const [first, second, ...more] = tool.requests.map(({ headers, text }) => [
    headers["idempotency-key"],
    text,
  ]);
  assert.deepEqual([second, more], [first, []]);
});

test("a failure that would come again cannot be retried, and a retry starts no run", async (t) => {
  const server = await serve(t, [helpdesk()], { llm: await scripted(t, fails(401)) });
  assertRefused(await server.execute(undefined, { retry: true }), 404, "unknown_run");
  assert.equal((await server.say("Hello")).failure.retryable, undefined);
  assertRefused(await server.execute(undefined, { retry: true }), 409, "finished");
  assertRefused(await server.execute("Hello", { retry: true }), 400, "invalid_request");
});

test("one turn makes no more model calls than its flag allows", async (t) => {
  const llm = await scripted(t, says("Hello."));
  const server = await serve(t, [repeated(900)], { llm, flags: ["--max-model-calls-per-turn", "7"] });
  assert.deepEqual([(await server.say("Hello")).failure.code, llm.requests.length], ["limit_exceeded", 7]);
  assert.match((await server.session()).failure.message, /at most 7 model calls/);
});

test("a reply with 20,000 calls ends the run, and none of them is made or stored", async (t) => {
  const call = { function: { name: "lookup" } };
  const flood = { body: { choices: [{ message: { tool_calls: Array(20_000).fill(call) } }] } };
  const [llm, tool] = [await scripted(t, flood), await scripted(t, { body: {} })];
  const server = await serve(t, [helpdesk(tool)], { llm });
  assert.equal((await server.say("Hello")).failure.code, "limit_exceeded");
  assert.deepEqual([llm.requests.length, tool.requests.length], [1, 0]);
});

test("a repeated approval does not release the next answer until it has been read", async (t) => {
  const llm = await mock(t, () => says(`Answer ${llm.requests.length}.`));
  const server = await serve(t, [repeated(4, { publish: "approval" })], { llm });
  const approve = (more, key) =>
    server.call(`${server.base}/sessions/s/approval`, { approved: true, ...more }, { key });
  await server.say("Hello");
  assert.deepEqual((await approve()).json.output.messages, ["Answer 1."]);
  assertRefused(await approve(), 409, "already_answered");
  assert.equal((await server.session()).held_answer, "Answer 2.");
  const { output, turn_id } = (await approve()).json;
  assert.deepEqual(output.messages, ["Answer 2."]);
  assert.deepEqual((await approve({ to: turn_id })).json.output.messages, ["Answer 3."]);
});

test("an answer that another tab's has overtaken is said to be ignored", async (t) => {
  const llm = await scripted(t, calls(ASK_CITY), says("Booked."));
  const server = await serve(t, [helpdesk(null, { conversation: true })], { llm });
  const first = await open(server);
  await first.start("Book it");
  const second = await open(server, { snapshot: first.snapshot() });
  await second.start();
  assert.equal((await first.reply("Oslo")).ignored, undefined);
  const late = await second.reply("Bergen");
  assert.deepEqual(
    [late.ignored, late.messages, second.transcript().at(-2).text],
    [true, ["Booked."], "Oslo"],
  );
});
