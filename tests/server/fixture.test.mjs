// A store of format 1, which every later version must open. It is never written again: a new format adds a file.
//
// fixtures/format-1.sqlite was left by a server that was killed during a tool call. It holds:
//   helpdesk "paused"  an agent's restricted question after one tool call, with the provider's own message,
//                      and the reply to the Idempotency-Key "first"
//   refund "held"      an answer that awaits approval
//   survey "cut"       a tool call under way, for the answer "alpha"
//   form               two webchat runs: one with a name and no age yet, one created but not started
// The flows call their tool at ${TOOL}. fixtures/format-1.json has the two tokens, and the key of the call.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { says, scripted, toolResults } from "../support/mocks.mjs";
import { folderOf, serve } from "../support/server.mjs";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const { startedToken, createdToken, toolKey } = JSON.parse(fixture("format-1.json"));

/** The flow that is served is another version, so the runs must go on with the stored one. */
async function reopen(t, id) {
  const [llm, tool] = [await scripted(t, says("Booked.")), await scripted(t, { body: {} })];
  const store = `sqlite:${folderOf(t, { "store.db": fixture("format-1.sqlite") })}/store.db`;
  const flow = { id, steps: [{ id: "new", type: "end" }] };
  const server = await serve(t, [flow], {
    llm,
    store,
    env: { TOOL: tool.url },
    flags: ["--retention", "99y"],
  });
  return { llm, tool, server };
}

test("a paused agent resumes, and its kept reply is given again", async (t) => {
  const { llm, tool, server } = await reopen(t, "helpdesk");
  const done = await server.say("Bergen", { session_id: "paused" });
  assert.deepEqual([done.output.messages, done.usage], [["Booked."], { turns: 2, tokens: 20 }]);
  assert.deepEqual(
    [toolResults(llm.requests[0]), tool.requests],
    [[{ owner: "Sam" }, { answer: "Bergen" }], []],
  );
  assert.match(llm.requests[0].text, /The city is missing/);
  assert.deepEqual(
    (await server.say("Book a room", { session_id: "paused", key: "first" })).output.messages,
    ["Which city?"],
  );
});

test("a held answer is released", async (t) => {
  const { server } = await reopen(t, "refund");
  const { json } = await server.call(`${server.base}/sessions/held/approval`, { approved: true });
  assert.deepEqual(json.output.messages, ["A refund is on its way."]);
});

test("a call that was cut off is repeated with its key", async (t) => {
  const { tool, server } = await reopen(t, "survey");
  const { output, ignored } = await server.say("alpha", { session_id: "cut" });
  assert.deepEqual([output.messages, ignored], [["Word 1?"], undefined]);
  assert.deepEqual(
    tool.requests.map(({ headers }) => headers["idempotency-key"]),
    [toolKey],
  );
});

test("tokens still open their runs", async (t) => {
  const { server } = await reopen(t, "form");
  const { turn } = (await server.chat({ token: startedToken, values: { age: 41 } })).json;
  assert.deepEqual(turn.values, { name: "Sam", age: 41 });
  assert.deepEqual((await server.chat({ token: createdToken })).json.turn.values, { name: "Alex" });
});
