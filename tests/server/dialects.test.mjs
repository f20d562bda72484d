// Models that object to a request, in their providers' own words, and errors that hide behind another's status.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";
import { completion, fails, mock, says, scripted } from "../support/mocks.mjs";
import { serve, until } from "../support/server.mjs";
import { form, helpdesk, SAM } from "./support/flows.mjs";
import { judge, providerEnv } from "./support/providers.mjs";
import { eventsOf, streams } from "./support/streams.mjs";

const FINE = says("Fine.");

/** For each kind of model: its provider, and its objection to a request, if it has one. */
const MODELS = {
  "takes tools only without reasoning": [
    "openai",
    ({ reasoning_effort }) =>
      reasoning_effort !== "none" &&
      "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
  ],
  "always thinks": [
    "qwen",
    (body) =>
      "enable_thinking" in body && "The value of the enable_thinking parameter is restricted to True.",
  ],
  "needs its reasoning back, behind a gateway": [
    "openai-compatible",
    ({ messages }) =>
      messages.some((said) => said.role === "assistant" && !said.reasoning_content) &&
      "The reasoning_content in the thinking mode must be passed back to the API.",
  ],
  "knows no stream_options": [
    "mistral",
    (body) => body.stream_options && "Extra inputs are not permitted: stream_options",
  ],
  "may not stream": ["openai", (body) => body.stream && "Unsupported value: 'stream' does not support true."],
};

for (const [kind, [name, objection]] of Object.entries(MODELS)) {
  test(`a model that ${kind} objects once`, async (t) => {
    const llm = await mock(t, ({ json }) =>
      objection(json) ? fails(400, { message: objection(json) }) : FINE,
    );
    const server = await serve(t, [helpdesk(null, { conversation: true })], { llm, env: providerEnv(name) });
    const chat = await createConversation({ endpoint: server.url, flowId: "helpdesk" });
    await chat.start();
    for (const requests of [2, 3]) {
      const pieces = [];
      const { messages } = await chat.reply("Hello", { onText: (piece) => pieces.push(piece) });
      assert.deepEqual([messages, pieces, llm.requests.length], [["Fine."], ["Fine."], requests]);
    }
  });
}

test("a model that takes tools only through /responses is asked there", async (t) => {
  const llm = await mock(t, (request) =>
    request.url === "/v1/responses"
      ? judge("responses", request).reply
      : fails(404, {
          message: "This model is only supported in v1/responses and not in v1/chat/completions.",
        }),
  );
  const tool = await scripted(t, { body: {} });
  const server = await serve(t, [helpdesk(tool)], { llm, env: providerEnv("openai") });
  await server.say("Book a room");
  assert.deepEqual((await server.say("Oslo")).output.messages, ["Booked."]);
  assert.deepEqual(
    llm.requests.map(({ url }) => url),
    ["/v1/chat/completions", "/v1/responses", "/v1/responses"],
  );
});

test("a model that only streams runs a task too", async (t) => {
  const llm = await mock(t, (request, response) =>
    request.json.stream
      ? streams(...eventsOf(SAM.body))(request, response)
      : fails(400, { message: "This model only support stream mode, please enable the stream parameter." }),
  );
  const server = await serve(t, [form()], { llm, env: providerEnv("qwen") });
  assert.deepEqual((await server.task()).json.values, { name: "Sam" });
});

test("Groq's verdict on its own model's arguments is retried as it was", async (t) => {
  const miswritten = fails(400, { code: "tool_use_failed", failed_generation: '{"temperature": ' });
  const llm = await scripted(t, miswritten, FINE);
  const flow = helpdesk(null, { model: { temperature: 0.2 } });
  const server = await serve(t, [flow], { llm, env: providerEnv("groq") });
  assert.deepEqual((await server.say("Hello")).output.messages, ["Fine."]);
  assert.equal(llm.requests[1].text, llm.requests[0].text);
});

const CAUSES = [
  ["quota", fails(400, { message: "Your credit balance is too low to access the Anthropic API." })],
  ["quota", fails(400, { code: "Arrearage" })],
  ["quota", fails(403, { code: "AllocationQuota.FreeTierOnly" })],
  ["quota", fails(403, { code: "ModelArts.81006" })],
  ["quota", { status: 403, body: { error_code: "ModelArts.81005" } }],
  ["refused", fails(400, { message: "Output blocked by content filtering policy" })],
  ["refused", fails(400, { code: "data_inspection_failed" })],
  ["refused", fails(400, { code: "content_filter" })],
  ["refused", fails(403, { code: "ModelArts.81011" })],
  ["rejected", fails(401, { code: "invalid_api_key" })],
];

test("spent credit and filtered content are not logged as a bad key, and are not retried", async (t) => {
  const llm = await scripted(t, ...CAUSES.map(([, reply]) => reply));
  const server = await serve(t, [helpdesk()], { llm });
  for (const _ of CAUSES) assert.ok(!(await server.say("Hello")).failure.retryable);
  const causes = () => [...server.log().matchAll(/"cause":"(\w+)"/g)].map(([, cause]) => cause);
  await until(() => causes().length >= CAUSES.length);
  assert.deepEqual(
    causes(),
    CAUSES.map(([cause]) => cause),
  );
});

test("an answer that Mistral cut at the model's length is no answer", async (t) => {
  const llm = await scripted(t, completion({ content: "Your room is" }, "model_length"), FINE);
  const server = await serve(t, [helpdesk()], { llm, env: providerEnv("mistral") });
  assert.deepEqual((await server.say("Hello")).output.messages, ["Fine."]);
});

test("an Azure address keeps its deployment and its api-version", async (t) => {
  const llm = await scripted(t, FINE);
  const path = "/openai/deployments/small/chat/completions?api-version=2024-10-21";
  const env = { ASKBACK_LLM_PROVIDER: "azure", ASKBACK_LLM_URL: llm.url + path };
  await (await serve(t, [helpdesk()], { llm, env })).say("Hello");
  assert.deepEqual([llm.requests[0].url, llm.requests[0].headers.authorization], [path, undefined]);
});
