// Each provider's profile, against a mock that refuses what that provider refuses.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";
import { calls, completion, fails, mock, says, scripted, toolResults } from "../support/mocks.mjs";
import { assertRefused, serve } from "../support/server.mjs";
import { ASK_CITY, form, helpdesk, LOOKUP, SAM } from "./support/flows.mjs";
import { PROVIDERS, provider, providerEnv } from "./support/providers.mjs";

const serveOn = (t, name, llm, flow) => serve(t, [flow], { llm, env: providerEnv(name) });

for (const name of PROVIDERS) {
  test(`${name}: a task asks for JSON, and sends only the temperature that it needs`, async (t) => {
    const llm = await provider(t, name);
    const { json } = await (await serveOn(t, name, llm, form())).task();
    assert.deepEqual([json.values, llm.refusals], [{ name: "Sam" }, []]);
    const [{ json: sent }] = llm.requests;
    const mode = ["deepseek", "qwen"].includes(name) ? "json_object" : "json_schema";
    assert.equal((sent.response_format ?? (sent.output_config ?? sent.text).format).type, mode);
    assert.equal(sent.max_tokens ?? sent.max_completion_tokens ?? sent.max_output_tokens, 4096);
    const wanted = name === "ollama" ? [0, "none"] : [undefined, undefined];
    assert.deepEqual([sent.temperature, sent.reasoning_effort], wanted);
  });

  test(`${name}: calls and an answer are streamed in arbitrary pieces, without the reasoning`, async (t) => {
    const [llm, tool] = [await provider(t, name), await scripted(t, { body: { found: true } })];
    const flow = helpdesk(tool);
    // Two messages in a row come before the visitor's.
    flow.steps.unshift(...["Hello.", "Welcome."].map((text, at) => ({ id: `say${at}`, type: "say", text })));
    const server = await serveOn(t, name, llm, flow);
    const chat = await createConversation({ endpoint: server.url, flowId: flow.id });
    const pieces = [];
    const onText = (piece) => pieces.push(piece);
    await chat.start();
    assert.deepEqual((await chat.reply("Book a room", { onText })).messages, ["Which city?"]);
    assert.deepEqual((await chat.reply("Oslo", { onText })).messages, ["Booked."]);
    assert.deepEqual([pieces.join(""), llm.refusals], ["Booked.", []]);
    assert.deepEqual(tool.requests[0].json, LOOKUP[1]);
    const [{ session_id }] = (await server.call(`${server.base}/sessions?state=COMPLETED`)).json.sessions;
    assert.deepEqual((await server.session(session_id)).usage, { turns: 2, tokens: 20 });

    // That was the model's first answer, which is held back.
    const next = await createConversation({ endpoint: server.url, flowId: flow.id });
    pieces.length = 0;
    await next.start();
    await next.reply("Book a room");
    await next.reply("Oslo", { onText });
    assert.deepEqual([pieces.join(""), pieces.length > 1], ["Booked.", true]);
  });

  test(`${name}: an agent's own message goes back after a pause and a restart`, async (t) => {
    const [llm, tool] = [await provider(t, name), await scripted(t, { body: { found: true } })];
    const server = await serveOn(t, name, llm, helpdesk(tool));
    assert.deepEqual((await server.say("Book a room")).output.messages, ["Which city?"]);
    await server.crash();
    const { output, usage } = await server.say("Oslo");
    assert.deepEqual([output.messages, usage, llm.refusals], [["Booked."], { turns: 2, tokens: 20 }, []]);
  });

  test(`${name}: an outputSchema is sent only in a form that it takes`, async (t) => {
    const [llm, tool] = [await provider(t, name), await scripted(t, { body: {} })];
    const outputSchema = { type: "object", properties: { count: { type: "integer", minimum: 1 } } };
    for (const flow of [helpdesk(tool, { outputSchema }), helpdesk(null, { outputSchema })]) {
      await (await serveOn(t, name, llm, flow)).say("Count");
    }
    assert.deepEqual([llm.requests.length, llm.refusals], [3, []]);
  });
}

test("a parameter that a model refuses by name is dropped, once and for all", async (t) => {
  const llm = await mock(t, ({ json }) => {
    if (json.max_tokens) return fails(400, { message: "Use 'max_completion_tokens' instead." });
    if (json.temperature)
      return fails(400, { message: "'temperature' does not support 0.2 with this model." });
    return json.response_format ? fails(400, { message: "response_format is not supported" }) : SAM;
  });
  const server = await serve(t, [form({ model: { temperature: 0.2 } })], { llm });
  assert.deepEqual([(await server.task()).status, llm.requests.length], [200, 5]);
  assert.deepEqual([(await server.task()).status, llm.requests.length], [200, 6]);
});

test("insufficient_quota is an empty account at OpenAI, and a rate limit at Qwen", async (t) => {
  for (const [name, status] of Object.entries({ openai: 502, qwen: 200 })) {
    const llm = await scripted(t, fails(429, { code: "insufficient_quota" }), SAM);
    assert.equal((await (await serveOn(t, name, llm, form())).task()).status, status, name);
  }
});

test("Anthropic's overload is retried, and its truncation and refusal are failures", async (t) => {
  const reply = (stop_reason) => ({
    body: { content: [{ type: "text", text: '{"values":{}}' }], stop_reason },
  });
  const overloaded = await scripted(t, fails(529, { type: "overloaded_error" }), reply("end_turn"));
  assert.equal((await (await serveOn(t, "anthropic", overloaded, form())).task()).status, 200);
  for (const reason of ["max_tokens", "refusal"]) {
    const server = await serveOn(t, "anthropic", await scripted(t, reply(reason)), form());
    assertRefused(await server.task(), 502, "model_failed");
  }
});

test("calls with no id, one id twice, or parsed arguments are mended", async (t) => {
  const call = (id) => ({ id, function: { name: "lookup", arguments: { file: 7 } } });
  const llm = await scripted(t, completion({ tool_calls: [call("a"), call("a"), call()] }), says("Done."));
  const tool = await scripted(t, { body: {} });
  await (await serve(t, [helpdesk(tool)], { llm })).say("Look");
  const [, , said, ...results] = llm.requests[1].json.messages;
  assert.equal(new Set(said.tool_calls.map(({ id }) => id)).size, 3);
  assert.deepEqual(
    results.map(({ tool_call_id }) => tool_call_id),
    said.tool_calls.map(({ id }) => id),
  );
  assert.deepEqual(tool.requests[2].json, { file: 7 });
});

test("a run that paused on one provider resumes on another", async (t) => {
  const first = await serve(t, [helpdesk()], { llm: await scripted(t, calls(ASK_CITY)) });
  await first.say("Book a room");
  await first.stop();
  const llm = await scripted(t, { body: { content: [{ type: "text", text: "Booked." }] } });
  const second = await serve(t, [helpdesk()], {
    llm,
    store: first.store,
    env: { ASKBACK_LLM_PROVIDER: "anthropic" },
  });
  assert.equal((await second.say("Oslo")).status, "completed");
  assert.deepEqual(llm.requests[0].json.messages[1].content[0].input, ASK_CITY[1]);
});

test("malformed arguments get a tool error, and do not go back to a server that would parse them", async (t) => {
  const llm = await scripted(t, calls(["ask_user", '{"question": ']), says("Done."));
  await (await serve(t, [helpdesk()], { llm })).say("Hello");
  assert.match(toolResults(llm.requests[1])[0].error, /not JSON/);
  assert.equal(llm.requests[1].json.messages[2].tool_calls[0].function.arguments, "{}");
});
