// Mocks that refuse what each provider is documented to refuse. Each takes one task and one agent's run.

import { completion, fails, mock, toolCalls } from "../../support/mocks.mjs";
import { MODEL_KEY } from "../../support/server.mjs";
import { ASK_CITY, LOOKUP } from "./flows.mjs";
import { seeded } from "./random.mjs";
import { eventsOf, sendInPieces } from "./streams.mjs";

const RESULT = '{"values":{"name":"Sam"}}';
const THOUGHT = "The city is missing: 城市.";

const subschemas = (schema) =>
  schema ? [schema, ...[...Object.values(schema.properties ?? {}), schema.items].flatMap(subschemas)] : [];
const objects = (schema) => subschemas(schema).filter(({ type }) => type === "object");
const isClosed = (schema) =>
  objects(schema).every(({ additionalProperties }) => additionalProperties === false);
const requiresAll = (schema) =>
  objects(schema).every(({ properties, required }) =>
    Object.keys(properties).every((key) => required.includes(key)),
  );
const only = (body, keys) => Object.keys(body).every((key) => keys.split(" ").includes(key));
const STANDARD = "model messages temperature top_p tools response_format stream stream_options";

const jsonObjectOnly = ({ response_format: format, messages }) => [
  [format?.type !== "json_schema", "this response_format type is unavailable"],
  [!format || JSON.stringify(messages).includes("json"), "the prompt must hold the word"],
];
const alternate = (messages) => [
  messages.every(({ role }, at) => role === "tool" || role !== messages[at - 1]?.role),
  "conversation roles must alternate",
];
const local = (body, more = "") => [
  [only(body, `${STANDARD} max_tokens ${more}`), "unknown field"],
  alternate(body.messages),
  [!(body.tools && body.response_format), "a grammar cannot be used with tools"],
];

const isSoundFormat = (format) => [
  !format?.strict || (isClosed(format.schema) && requiresAll(format.schema)),
  "invalid strict schema",
];
const haveProperties = (functions) => [
  functions.every(({ parameters }) => parameters.properties),
  "object schema missing properties",
];
const openai = (body) => [
  [only(body, `${STANDARD} max_completion_tokens`), "unsupported parameter"],
  isSoundFormat(body.response_format?.json_schema),
  haveProperties((body.tools ?? []).map((tool) => tool.function)),
];

/** For each provider, what must hold of a request. */
const RULES = {
  openai,
  "azure-openai": openai,
  deepseek: (body) => [
    ...jsonObjectOnly(body),
    [only(body, `${STANDARD} max_tokens thinking`), "unknown field"],
    [
      body.messages.every((said) => !said.tool_calls || said.reasoning_content === THOUGHT),
      "reasoning_content is missing",
    ],
    [
      !body.tools || body.messages.every((said) => said.role !== "assistant" || said.reasoning_content),
      "The reasoning_content in the thinking mode must be passed back to the API.",
    ],
  ],
  qwen: (body) => [
    ...jsonObjectOnly(body),
    [body.enable_thinking === false, "enable_thinking must be false"],
  ],
  mistral: (body) => [
    ...local(body),
    [
      body.messages.every((said) => !said.tool_calls || thoughtIn(said.content) === THOUGHT),
      "the thinking part is missing",
    ],
  ],
  groq: (body) => [
    ...local(body),
    ...body.messages.map((said) => [
      only(said, "role content reasoning tool_calls tool_call_id"),
      `'messages' : property '${Object.keys(said)}' is unsupported`,
    ]),
  ],
  gemini: (body) => [
    ...local(body),
    [
      body.messages.every(({ tool_calls: calls }) => !calls || SIGNATURES.includes(signatureOf(calls[0]))),
      "Function call is missing a thought_signature in functionCall parts.",
    ],
  ],
  ollama: (body) => local(body, "reasoning_effort"),
  "llama.cpp": local,
  vllm: local,
  "openai-compatible": local,
};

const SIGNATURES = ["signed", "skip_thought_signature_validator"];
export const signatureOf = (call) => call.extra_content?.google.thought_signature;

const thoughtIn = (content) => content?.[0]?.thinking?.map(({ text }) => text).join("");

/** How each provider gives its reasoning, where that is not as `reasoning`. */
const THINKING = {
  deepseek: { reasoning_content: THOUGHT },
  groq: { reasoning: THOUGHT, channel: "analysis" },
  gemini: {},
  mistral: { content: [{ type: "thinking", thinking: [{ type: "text", text: THOUGHT }] }] },
};

function pairsUp(called, answered) {
  return [String(called.toSorted()) === String(answered.toSorted()), "tool calls and results do not pair up"];
}

function chatCompletions(name, { url, headers, json: body }) {
  const called = body.messages.flatMap(({ tool_calls }) => tool_calls ?? []).map(({ id }) => id);
  const answered = body.messages.flatMap(({ tool_call_id }) => tool_call_id ?? []);
  const key = name === "azure-openai" ? `Bearer ${headers["api-key"]}` : headers.authorization;
  const rules = [
    [url === "/v1/chat/completions" && key === `Bearer ${MODEL_KEY}`, "wrong route or key"],
    pairsUp(called, answered),
    ...RULES[name](body),
  ];
  const thinking = THINKING[name] ?? { reasoning: THOUGHT };
  const message = !body.tools
    ? { content: RESULT }
    : called.length
      ? { content: `${name === "ollama" ? `<think>${THOUGHT}</think>` : ""}Booked.` }
      : { ...thinking, tool_calls: toolCalls(LOOKUP, ASK_CITY) };
  if (name === "gemini" && message.tool_calls) {
    message.tool_calls[0].extra_content = { google: { thought_signature: "signed" } };
  }
  return { rules, reply: completion(message) };
}

function messages({ url, headers, json: body }) {
  const thinking = { type: "thinking", thinking: THOUGHT, signature: "signed" };
  const blocks = (index, type) =>
    (body.messages.at(index)?.content ?? []).filter((block) => block.type === type);
  const called = blocks(-2, "tool_use").map(({ id }) => id);
  const schema = body.output_config?.format.schema;
  const rules = [
    [
      url === "/v1/messages" && headers["x-api-key"] === MODEL_KEY && headers["anthropic-version"],
      "wrong route or key",
    ],
    [
      only(body, "model max_tokens system messages temperature top_p tools output_config stream") &&
        body.max_tokens,
      "bad fields",
    ],
    [
      body.messages.every(({ role }, index) => role === ["user", "assistant"][index % 2]),
      "roles must alternate",
    ],
    [
      !("temperature" in body && "top_p" in body),
      "`temperature` and `top_p` cannot both be specified for this model. Please use only one.",
    ],
    [!(body.temperature > 1), "temperature: range: 0..1"],
    [(body.tools ?? []).every((tool) => tool.input_schema?.type === "object"), "a tool needs its input"],
    [isClosed(schema) && !subschemas(schema).some((each) => "minimum" in each), "output_config: unsupported"],
    [
      !called.length || JSON.stringify(blocks(-2, "thinking")) === JSON.stringify([thinking]),
      "thinking was changed",
    ],
    pairsUp(
      called,
      blocks(-1, "tool_result").map(({ tool_use_id }) => tool_use_id),
    ),
  ];
  const uses = [LOOKUP, ASK_CITY].map(([name, input]) => ({
    type: "tool_use",
    id: `toolu_${name}`,
    name,
    input,
  }));
  const text = body.tools ? "Booked." : RESULT;
  const content = body.tools && !called.length ? [thinking, ...uses] : [{ type: "text", text }];
  return {
    rules,
    reply: { body: { content, stop_reason: "end_turn", usage: { input_tokens: 6, output_tokens: 4 } } },
  };
}

function responses({ url, headers, json: body }) {
  const summary = [{ type: "summary_text", text: THOUGHT }];
  const reasoning = { type: "reasoning", id: "rs_1", summary, encrypted_content: "sealed" };
  const ids = (type) => body.input.filter((item) => item.type === type).map(({ call_id }) => call_id);
  const called = ids("function_call");
  const keys = "model instructions input tools text max_output_tokens temperature top_p store include stream";
  const rules = [
    [url === "/v1/responses" && headers.authorization === `Bearer ${MODEL_KEY}`, "wrong route or key"],
    [only(body, keys) && body.store === false, "unknown parameter"],
    [body.input.every(({ type }) => type), "Cannot determine type of 'item'"],
    isSoundFormat(body.text?.format),
    haveProperties(body.tools ?? []),
    [(body.tools ?? []).every(({ strict }) => strict === false), "a strict tool requires every argument"],
    [
      !called.length || body.input.some((item) => JSON.stringify(item) === JSON.stringify(reasoning)),
      "a function_call was provided without its required reasoning item",
    ],
    pairsUp(called, ids("function_call_output")),
  ];
  const calls = toolCalls(LOOKUP, ASK_CITY).map(({ id, function: call }) => ({
    type: "function_call",
    id: `fc_${id}`,
    call_id: id,
    ...call,
  }));
  const content = [{ type: "output_text", text: body.tools ? "Booked." : RESULT }];
  // Some of OpenAI's models give their answer as commentary first.
  const said = ["commentary", "final_answer"].map((phase) => ({
    type: "message",
    role: "assistant",
    phase,
    content,
  }));
  const output = body.tools && !called.length ? [reasoning, ...calls] : said;
  return {
    rules,
    reply: { body: { status: "completed", error: null, output, usage: { total_tokens: 10 } } },
  };
}

/** The providers, and OpenAI's through its second protocol. */
export const PROVIDERS = [...Object.keys(RULES), "anthropic", "responses"];

/** The environment that chooses one of `PROVIDERS`. */
export const providerEnv = (name) =>
  name === "responses"
    ? { ASKBACK_LLM_PROVIDER: "openai", ASKBACK_LLM_PROTOCOL: name }
    : { ASKBACK_LLM_PROVIDER: name };

/** How a provider answers a request, and what it refuses it for, if anything. */
export function judge(name, request) {
  const { rules, reply } =
    { anthropic: messages, responses }[name]?.(request) ?? chatCompletions(name, request);
  return { refusal: rules.find(([holds]) => !holds)?.[1], reply };
}

/** A provider's mock, whose streams are cut at arbitrary bytes. `refusals` lists what it has refused. */
export async function provider(t, name) {
  const [refusals, random] = [[], seeded(31_415_926)];
  const server = await mock(t, (request, response) => {
    const { refusal, reply } = judge(name, request);
    if (refusal) refusals.push(refusal);
    if (refusal && name === "gemini")
      return { status: 400, body: [{ error: { code: 400, message: refusal } }] };
    if (refusal) return fails(400, { message: refusal });
    return request.json.stream ? sendInPieces(response, eventsOf(reply.body, request.json), random) : reply;
  });
  return { ...server, refusals };
}
