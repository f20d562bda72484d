// What providers really send, beyond their protocols: empty answers, late signatures, errors in streams, silent cuts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";
import { calls, completion, fails, mock, says, scripted, toolCalls } from "../support/mocks.mjs";
import { serve, until } from "../support/server.mjs";
import { ASK_CITY, form, helpdesk, LOOKUP } from "./support/flows.mjs";
import { provider, providerEnv, signatureOf } from "./support/providers.mjs";
import { eventsOf, STOP, streams, words } from "./support/streams.mjs";

const serveOn = (t, name, llm, ...flows) => serve(t, flows, { llm, env: providerEnv(name) });
const aTool = (t) => scripted(t, { body: { reference: "R-1" } });
const loggedCauses = (server) => [...server.log().matchAll(/"cause":"(\w+)"/g)].map(([, cause]) => cause);
const delta = (delta) => ({ choices: [{ index: 0, delta }] });

/** The turn that a visitor gets for one message, and the pieces of text that came before it. */
async function follow(server, message) {
  const [chat, pieces] = [await createConversation({ endpoint: server.url, flowId: "helpdesk" }), []];
  return { ...(await chat.start(message, { onText: (piece) => pieces.push(piece) })), pieces };
}

test("Anthropic: an empty end_turn after a tool is answered with a prompt, not with the same request", async (t) => {
  const thinking = { type: "thinking", thinking: "Look it up.", signature: "signed" };
  const llm = await mock(t, ({ json }) => {
    const last = json.messages.at(-1).content.at(-1);
    const use = { type: "tool_use", id: "toolu_1", name: "lookup", input: {} };
    if (json.messages.length === 1) return { body: { content: [thinking, use], stop_reason: "tool_use" } };
    const content = last.type === "text" ? [{ type: "text", text: "Booked: R-1." }] : [];
    return { body: { content, stop_reason: "end_turn" } };
  });
  const tool = await aTool(t);
  const { output } = await (await serveOn(t, "anthropic", llm, helpdesk(tool))).say("Book it");
  assert.deepEqual([output.messages, llm.requests.length, tool.requests.length], [["Booked: R-1."], 3, 1]);
  assert.deepEqual(llm.requests[2].json.messages[1].content[0], thinking);
});

test("Mistral: a blank answer is asked for again in the system prompt, as no user may follow a tool", async (t) => {
  const llm = await scripted(t, calls(LOOKUP), says(""), says("Booked."));
  await (await serveOn(t, "mistral", llm, helpdesk(await aTool(t)))).say("Book it");
  const [blank, reminded] = llm.requests.slice(1).map(({ json }) => json.messages);
  assert.deepEqual(reminded.slice(1), blank.slice(1));
  assert.match(reminded[0].content, /^PRIVATE-PROMPT.*last reply was empty/s);
});

test("Anthropic: one step's refused sampling leaves every other step's as it is", async (t) => {
  const settings = {
    both: { temperature: 0.2, topP: 0.9 },
    hot: { temperature: 1.5 },
    cool: { temperature: 0.2 },
    top: { topP: 0.9 },
  };
  const llm = await provider(t, "anthropic");
  const flows = Object.entries(settings).map(([id, model]) => form({ model }, { id }));
  const server = await serveOn(t, "anthropic", llm, ...flows);
  const accepted = [];
  for (const id of [...Object.keys(settings), "both"]) {
    const flowVersion = (await server.visit(`/v1/flows/${id}`)).json.version;
    const task = { kind: "extract", step: "q", flowVersion, reply: "People call me Sam" };
    assert.equal((await server.visit(`/v1/flows/${id}/tasks`, task)).status, 200);
    const { temperature, top_p } = llm.requests.at(-1).json;
    accepted.push(JSON.stringify({ temperature, top_p }));
  }
  const cool = '{"temperature":0.2}';
  assert.deepEqual([accepted, llm.refusals.length], [[cool, "{}", cool, '{"top_p":0.9}', cool], 2]);
});

test("OpenAI Responses: commentary is shown beside a call, and never beside the answer", async (t) => {
  const said = (phase, text) => ({ type: "message", phase, content: [{ type: "output_text", text }] });
  const reply = (...output) => streams(...eventsOf({ status: "completed", output }));
  const call = { type: "function_call", call_id: "c1", name: "lookup", arguments: "{}" };
  const llm = await scripted(
    t,
    reply(said("commentary", "Let me look."), call),
    reply(said("commentary", "It is booked."), said("final_answer", "Booked: R-1.")),
  );
  const { messages, pieces } = await follow(
    await serveOn(t, "responses", llm, helpdesk(await aTool(t))),
    "Book it",
  );
  assert.deepEqual(
    [messages, pieces.join("")],
    [["Let me look.", "Booked: R-1."], "Let me look.\n\nBooked: R-1."],
  );
  assert.equal(llm.requests[1].json.input[1].phase, "commentary");
});

const SIGNED = { extra_content: { google: { thought_signature: "signed" } } };
const WHOLE_CALL = { id: "", type: "function", function: { name: "lookup", arguments: '{"file":7}' } };
for (const [place, late] of Object.entries({
  "on the call": { tool_calls: [{ index: 0, ...SIGNED }] },
  "on a call with no index": { tool_calls: [SIGNED] },
  "beside the call": SIGNED,
})) {
  test(`Gemini: a signature in a later delta, ${place}, goes back on that call`, async (t) => {
    const calling = streams(delta({ tool_calls: [{ index: 0, ...WHOLE_CALL }] }), delta(late), STOP);
    const llm = await scripted(t, calling, says("Booked."));
    await follow(await serveOn(t, "gemini", llm, helpdesk(await aTool(t))), "Book it");
    assert.deepEqual(llm.requests[1].json.messages[2].tool_calls.map(signatureOf), ["signed"]);
  });
}

test("Gemini: two whole calls with neither an index nor an id stay two", async (t) => {
  const calling = streams(delta({ tool_calls: [WHOLE_CALL] }), delta({ tool_calls: [WHOLE_CALL] }), STOP);
  const llm = await scripted(t, calling, says("Booked."));
  await follow(await serveOn(t, "gemini", llm, helpdesk(await aTool(t))), "Book it");
  const sent = llm.requests[1].json.messages[2].tool_calls;
  assert.deepEqual(
    sent.map((call) => call.function),
    [WHOLE_CALL.function, WHOLE_CALL.function],
  );
});

for (const name of ["gemini", "groq"]) {
  test(`${name}: a run that paused at another provider goes on`, async (t) => {
    const asking = completion({ reasoning_content: "Which city?", tool_calls: toolCalls(ASK_CITY) });
    const first = await serve(t, [helpdesk()], { llm: await scripted(t, asking) });
    await first.say("Book a room");
    await first.stop();
    const second = await serve(t, [helpdesk()], {
      llm: await provider(t, name),
      store: first.store,
      env: providerEnv(name),
    });
    assert.deepEqual((await second.say("Oslo")).output.messages, ["Booked."]);
  });
}

const tooLong = { code: "context_length_exceeded", message: "Your input exceeds the context window." };
const IN_STREAMS = {
  "openai-compatible": [
    ["context_exceeded", { error: { type: "invalid_request_error", ...tooLong } }],
    ["context_exceeded", { error: { code: 400, type: "exceed_context_size_error" } }],
    ["rejected", { error: { type: "invalid_request_error", message: "Invalid value." } }],
    ["rejected", { error: { code: "403", message: "Forbidden." } }],
    ["rejected", [{ error: { code: 400, status: "INVALID_ARGUMENT" } }]],
  ],
  responses: [
    ["context_exceeded", { type: "error", ...tooLong }],
    ["context_exceeded", { type: "response.failed", response: { status: "failed", error: tooLong } }],
  ],
  anthropic: [
    [
      "context_exceeded",
      { type: "error", error: { type: "invalid_request_error", message: "prompt is too long" } },
    ],
    ["rejected", { type: "error", error: { type: "authentication_error" } }],
  ],
};

for (const [name, errors] of Object.entries(IN_STREAMS)) {
  test(`${name}: a lasting error inside a stream is not retried`, async (t) => {
    const llm = await scripted(t, ...errors.map(([, event]) => streams(event)));
    const server = await serveOn(t, name, llm, helpdesk());
    for (const _ of errors) assert.ok(!(await follow(server, "Hello")).error.retryable);
    await until(() => loggedCauses(server).length >= errors.length);
    assert.deepEqual(
      [loggedCauses(server), llm.requests.length],
      [errors.map(([cause]) => cause), errors.length],
    );
  });
}

test("a rate limit inside a stream is retried, whatever its type", async (t) => {
  const limited = streams({ error: { type: "invalid_request_error", code: "rate_limit_exceeded" } });
  const server = await serve(t, [helpdesk()], {
    llm: await scripted(t, limited, streams(words("Fine."), STOP)),
  });
  assert.deepEqual((await follow(server, "Hello")).messages, ["Fine."]);
});

test("Ollama: a request that it cut to its context fails, with the setting to raise, and runs no tool", async (t) => {
  const llm = await mock(t, ({ text, json }) => {
    const { body } = json.messages.at(-1).role === "tool" ? says("Booked.") : calls(LOOKUP);
    const prompt_tokens = Math.min(4096, Math.ceil(text.length / 3));
    return { body: { ...body, usage: { prompt_tokens, completion_tokens: 4 } } };
  });
  const tool = await aTool(t);
  const withRules = (count) => helpdesk(tool, { system: "Never give a room to a dog. ".repeat(count) });
  const server = await serveOn(t, "ollama", llm, withRules(1000));
  assert.ok(!(await server.say("Book it")).failure.retryable);
  await until(() => /read only 4096 tokens.*raise OLLAMA_CONTEXT_LENGTH/.test(server.log()));
  assert.deepEqual([llm.requests.length, tool.requests.length], [1, 0]);
  await server.crash([withRules(300)]);
  assert.deepEqual((await server.say("Book it", { session_id: "short" })).output.messages, ["Booked."]);
});

test("the cause of a model's failure is told to the preview, and not to a visitor", async (t) => {
  const server = await serve(t, [form()], { llm: await scripted(t, fails(401)), flags: ["--preview"] });
  assert.deepEqual(Object.keys((await server.task()).json.error), ["code", "message", "retryable"]);
  const headers = { authorization: `Bearer ${server.stdout().match(/token=(\w+)/)[1]}` };
  const request = { system: "", messages: [{ role: "user", text: "Hello" }] };
  const { error } = (await server.visit("/v1/preview/model", request, { headers })).json;
  assert.deepEqual([error.code, error.cause, error.status], ["model_failed", "rejected", 401]);
});
