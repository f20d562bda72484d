// The first turn that the server words for a widget whose wasm has not arrived.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";
import { says, scripted } from "../support/mocks.mjs";
import { assertRefused, serve } from "../support/server.mjs";
import { form, helpdesk, survey } from "./support/flows.mjs";

const showing = (id, ref) => form({ question: "Hello {{ it }}", inputs: { it: { ref } } }, { id });

test("the opening is the turn that the browser's own core gives", async (t) => {
  const flow = { ...showing("form", "inputs.who"), inputs: { who: { default: "you" } } };
  const server = await serve(t, [flow]);
  for (const given of [undefined, { inputs: { who: "Sam" }, values: { age: 30 } }]) {
    const chat = await createConversation({ endpoint: server.url, flowId: "form", ...given });
    const { json } = await server.visit("/v1/flows/form/opening", given);
    assert.deepEqual(json, { runs: "browser", build: "lean", locale: "en", turn: await chat.start() });
  }
});

test("the opening has no turn that needs a model or a tool, or that would not last", async (t) => {
  const [llm, tool] = [await scripted(t, says("Hi")), await scripted(t, { body: {} })];
  const saving = survey(tool, 1);
  const flows = [
    showing("id", "sys.conversation_id"),
    showing("time", "sys.current_time"),
    form({ question: undefined, followUp: { mode: "smart" } }, { id: "worded" }),
    { id: "over", steps: [{ id: "end", type: "end", text: "Closed" }] },
    { ...saving, steps: [{ id: "first", type: "tool", tool: "save" }, ...saving.steps] },
  ];
  const server = await serve(t, flows, { llm });
  for (const { id } of flows) {
    assert.deepEqual(
      (await server.visit(`/v1/flows/${id}/opening`)).json,
      { runs: id === "survey" ? "server" : "browser", build: "lean", locale: "en" },
      id,
    );
  }
  assert.deepEqual([...llm.requests, ...tool.requests], []);
});

test("the opening creates no run, and keeps to the guards", async (t) => {
  const flows = [helpdesk(), helpdesk(undefined, {}, { id: "closed", public: false })];
  const server = await serve(t, flows, { llm: await scripted(t), flags: ["--turns-per-minute", "3"] });
  const path = `${server.base}/opening`;
  assert.deepEqual((await server.visit(path)).json.turn.messages, ["How can I help you?"]);
  assert.deepEqual((await server.call(`${server.base}/sessions?state=WAITING_HUMAN`)).json.sessions, []);
  assertRefused(await server.visit("/v1/flows/closed/opening"), 403, "not_public");
  const foreign = { headers: { origin: "https://elsewhere.example" } };
  assertRefused(await server.visit(path, {}, foreign), 403, "origin_not_allowed");
  assert.equal((await server.visit(path, { inputs: { unknown: 1 } })).json.turn, undefined);
  assertRefused(await server.visit(path), 429, "rate_limited", true);
  assert.equal((await server.chat({})).status, 200);
});
