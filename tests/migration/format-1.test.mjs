// Conversations that release 0.1.0 stored, at every stage of a step, are opened and finished.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";
import { mock, scripted } from "../support/mocks.mjs";
import { folderOf, serve } from "../support/server.mjs";
import { model } from "./model.mjs";
import { PAGE_FLOWS, PAGE_STAGES, SERVER_FLOWS, SERVER_STAGES } from "./stages.mjs";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

function assertOutput(output, stage, name) {
  for (const [key, value] of Object.entries(stage.output)) assert.deepEqual(output?.[key], value, name);
}

test("a page's snapshots", async () => {
  const snapshots = JSON.parse(fixture("page-format-1.json"));
  for (const [name, stage] of Object.entries(PAGE_STAGES)) {
    const options = { flow: PAGE_FLOWS.find(({ id }) => id === stage.flow), now: "2026-03-08T09:00:00Z" };
    const opened = await createConversation({ ...options, snapshot: snapshots[name] });
    const stored = JSON.parse(snapshots[name]).state.transcript;
    assert.deepEqual(opened.transcript(), stored, name);
    assert.equal(JSON.parse(opened.snapshot()).format, 2);

    const chat = await createConversation({ ...options, snapshot: opened.snapshot() });
    let turn = await chat.start();
    assert.equal(turn.messages.at(-1), stored.at(-1).text, name);
    for (const reply of stage.after) turn = await chat.reply(reply);
    assert.equal(turn.outcome, "completed", name);
    assertOutput(turn.output, stage, name);
  }
});

test("a server's runs", async (t) => {
  const [llm, tool] = [await mock(t, model), await scripted(t, { body: {} })];
  const store = `sqlite:${folderOf(t, { "store.db": fixture("server-format-1.sqlite") })}/store.db`;
  const flags = ["--retention", "99y"];
  const server = await serve(t, SERVER_FLOWS, { llm, store, flags, env: { TOOL: tool.url } });
  for (const [name, stage] of Object.entries(SERVER_STAGES)) {
    const [base, session_id] = [`/v1/flows/${stage.flow}`, name.replaceAll(" ", "-")];
    // With no message, a run finishes the turn that was cut off, and gives its open question.
    const read = () => server.call(`${base}/execute`, { session_id });
    if (name === "done") {
      const { json } = await server.call(`${base}/sessions/${session_id}`);
      assert.deepEqual([json.state, json.history.length > 0], ["COMPLETED", true]);
      continue;
    }
    let answer = await read();
    for (const reply of stage.after) {
      answer = await (reply.approved
        ? server.call(`${base}/sessions/${session_id}/approval`, reply)
        : server.call(`${base}/execute`, { session_id, payload: { user_message: reply } }));
    }
    assert.equal(answer.json.status, "completed", `${name}: ${answer.text}`);
    assertOutput(answer.json.output.values, stage, name);
    if (stage.said) assert.deepEqual(answer.json.output.messages, [stage.said], name);
  }
  assert.equal(tool.requests.length, 3, "the two calls that were cut off, and the listening agent's");
});
