// Mocks that refuse what each provider is documented to refuse. Each takes one task and one agent's run.

import { completion, fails, mock, toolCalls } from "../../support/mocks.mjs";
import { MODEL_KEY } from "../../support/server.mjs";
import { ASK_CITY, LOOKUP } from "./flows.mjs";

const RESULT = '{"values":{"name":"Sam"}}';
const THOUGHT = "The city is missing.";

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
const STANDARD = "model messages temperature top_p tools response_format";

const jsonObjectOnly = ({ response_format: format, messages }) => [
  [format?.type !== "json_schema", "this response_format type is unavailable"],
  [!format || JSON.stringify(messages).includes("json"), "the prompt must hold the word"],
];
const local = (body) => [
  [only(body, `${STANDARD} max_tokens`), "unknown field"],
  [!(body.tools && body.response_format), "a grammar cannot be used with tools"],
];

/** For each provider, what must hold of a request. */
const RULES = {
  openai: ({ response_format, ...body }) => {
    const format = response_format?.json_schema;
    return [
      [only(body, `${STANDARD} max_completion_tokens`), "unsupported parameter"],
      [!format?.strict || (isClosed(format.schema) && requiresAll(format.schema)), "invalid strict schema"],
    ];
  },
  deepseek: (body) => [
    ...jsonObjectOnly(body),
    [only(body, `${STANDARD} max_tokens thinking`), "unknown field"],
    [
      body.messages.every((said) => !said.tool_calls || said.reasoning_content === THOUGHT),
      "reasoning_content is missing",
    ],
  ],
  qwen: (body) => [
    ...jsonObjectOnly(body),
    [body.enable_thinking === false, "enable_thinking must be false"],
  ],
  ollama: local,
  "llama.cpp": local,
  vllm: local,
  "openai-compatible": local,
};

function pairsUp(called, answered) {
  return [String(called.toSorted()) === String(answered.toSorted()), "tool calls and results do not pair up"];
}

function chatCompletions(name, { url, headers, json: body }) {
  const called = body.messages.flatMap(({ tool_calls }) => tool_calls ?? []).map(({ id }) => id);
  const answered = body.messages.flatMap(({ tool_call_id }) => tool_call_id ?? []);
  const rules = [
    [url === "/v1/chat/completions" && headers.authorization === `Bearer ${MODEL_KEY}`, "wrong route or key"],
    pairsUp(called, answered),
    ...RULES[name](body),
  ];
  const thinking = name === "deepseek" ? { reasoning_content: THOUGHT } : { reasoning: THOUGHT };
  const message = !body.tools
    ? { content: RESULT }
    : called.length
      ? { content: `${name === "ollama" ? `<think>${THOUGHT}</think>` : ""}Booked.` }
      : { ...thinking, tool_calls: toolCalls(LOOKUP, ASK_CITY) };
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
      only(body, "model max_tokens system messages temperature top_p tools output_config") && body.max_tokens,
      "bad fields",
    ],
    [
      body.messages.every(({ role }, index) => role === ["user", "assistant"][index % 2]),
      "roles must alternate",
    ],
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

export const PROVIDERS = [...Object.keys(RULES), "anthropic"];

/** A provider's mock. `refusals` lists what it has refused. */
export async function provider(t, name) {
  const refusals = [];
  const server = await mock(t, (request) => {
    const { rules, reply } = name === "anthropic" ? messages(request) : chatCompletions(name, request);
    const message = rules.find(([holds]) => !holds)?.[1];
    if (message) refusals.push(message);
    return message ? fails(400, { message }) : reply;
  });
  return { ...server, refusals };
}
