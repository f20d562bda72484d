// Conversations that earlier releases stored, at every stage of a step, are opened and finished.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";
import { mock, scripted } from "../support/mocks.mjs";
import { folderOf, serve, until } from "../support/server.mjs";
import * as formatTwo from "./format-2-stages.mjs";
import { model } from "./model.mjs";
import * as formatOne from "./stages.mjs";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const KEPT_FOR_GOOD = ["--retention", "99y", "--results-retention", "99y"];

function assertOutput(output, stage, name) {
  for (const [key, value] of Object.entries(stage.output)) assert.deepEqual(output?.[key], value, name);
}

const storeOf = (t, name) => `sqlite:${folderOf(t, { "store.db": fixture(name) })}/store.db`;

for (const [format, stages] of [
  [1, formatOne],
  [2, formatTwo],
]) {
  test(`a page's snapshots of format ${format}`, async () => {
    const snapshots = JSON.parse(fixture(`page-format-${format}.json`));
    for (const [name, stage] of Object.entries(stages.PAGE_STAGES)) {
      const flow = stages.PAGE_FLOWS.find(({ id }) => id === stage.flow);
      const open = (snapshot) => createConversation({ flow, now: "2026-03-08T09:00:00Z", snapshot });
      const opened = await open(snapshots[name]);
      const stored = JSON.parse(snapshots[name]).state.transcript;
      assert.deepEqual(opened.transcript(), stored, name);

      const chat = await open(opened.snapshot());
      let turn = await chat.start();
      assert.equal(turn.messages.at(-1), stored.at(-1).text, name);
      for (const reply of stage.after) turn = await chat.reply(reply);
      assert.equal(turn.outcome, "completed", name);
      assertOutput(turn.output, stage, name);
    }
  });

  test(`a server's runs of format ${format}`, async (t) => {
    const [llm, tool] = [await mock(t, model), await scripted(t, { body: {} })];
    const store = storeOf(t, `server-format-${format}.sqlite`);
    const env = { TOOL: tool.url };
    const server = await serve(t, stages.SERVER_FLOWS, { llm, store, flags: KEPT_FOR_GOOD, env });
    for (const [name, stage] of Object.entries(stages.SERVER_STAGES)) {
      const [base, session_id] = [`/v1/flows/${stage.flow}`, name.replaceAll(" ", "-")];
      if (name === "done") {
        const { json } = await server.call(`${base}/sessions/${session_id}`);
        assert.deepEqual([json.state, json.history.length > 0], ["COMPLETED", true]);
        continue;
      }
      // With no message, a run finishes the turn that was cut off, and gives its open question.
      let answer = await server.call(`${base}/execute`, { session_id });
      for (const reply of stage.after) {
        const body = typeof reply === "string" ? { payload: { user_message: reply } } : reply;
        answer = await (reply.approved
          ? server.call(`${base}/sessions/${session_id}/approval`, reply)
          : server.call(`${base}/execute`, { session_id, ...body }));
      }
      assert.equal(answer.json.status, "completed", `${name}: ${answer.text}`);
      assertOutput(answer.json.output.values, stage, name);
      if (stage.said) assert.deepEqual(answer.json.output.messages, [stage.said], name);
    }
    assert.equal(tool.requests.length, 3, "the two calls that were cut off, and the listening agent's");
  });
}

test("stored results are listed and counted, and their deliveries go on", async (t) => {
  const hook = await scripted(t, { body: {} });
  const store = storeOf(t, "server-format-2.sqlite");
  const options = { store, flags: KEPT_FOR_GOOD, env: { HOOK: hook.url } };
  const server = await serve(t, [formatTwo.KEEPING_FLOW], options);
  const listed = async () => (await server.call(`${server.base}/results`)).json.results.reverse();
  const [first, second, third] = await listed();
  assert.deepEqual(
    [first, second, third].map(({ outcome, answers }) => [outcome, answers.q.desks]),
    [
      ["completed", 1],
      ["handoff", 2],
      ["completed", 3],
    ],
  );
  assert.deepEqual([first.deliveries[0].state, second.deliveries[0].state], ["delivered", "failed"]);
  assert.equal(second.transcript.at(-1).text, "We will call you.");

  // The third was waiting for its next attempt, which a clock before the fixture's would not reach.
  await server.call(`${server.base}/results/${third.id}/deliveries/webhook`, "");
  const { json } = await until(() => hook.requests[0]);
  assert.deepEqual([json.data.id, json.data.answers.q], [third.id, { desks: 3, code: "••••" }]);

  const day = first.at.slice(0, 10);
  const { json: funnel } = await server.call(`${server.base}/funnel?from=${day}&to=${day}`);
  assert.deepEqual([funnel.started, funnel.completed, funnel.handoffs], [3, 2, 1]);
});
