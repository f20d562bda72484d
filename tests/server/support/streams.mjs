// A model's reply as the events of its protocol, and ways to send those.
import { setImmediate as tick } from "node:timers/promises";

/** A text in pieces of up to three characters. */
const pieces = (text) => text?.match(/.{1,3}/gsu) ?? [];

function contentDeltas(content) {
  if (!Array.isArray(content)) return pieces(content).map((piece) => ({ content: piece }));
  return content.flatMap((part) =>
    part.type === "text"
      ? contentDeltas(part.text)
      : pieces(part.thinking[0].text).map((text) => ({
          content: [{ type: "thinking", thinking: [{ type: "text", text }] }],
        })),
  );
}

function chatCompletions({ choices: [{ message, finish_reason }], usage }, request) {
  const { role, content, tool_calls = [], channel, ...reasoning } = message;
  const deltas = [
    { role, content: "" },
    ...Object.entries(reasoning).flatMap(([key, text]) =>
      pieces(text).map((piece) => ({ [key]: piece, channel })),
    ),
    ...contentDeltas(content),
    ...tool_calls.flatMap(({ function: { name, arguments: text }, extra_content, ...call }, index) => [
      { tool_calls: [{ index, ...call, function: { name, arguments: "" } }] },
      ...pieces(text).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
      // Gemini's signature may come after its call.
      ...(extra_content ? [{ tool_calls: [{ index, extra_content }] }] : []),
    ]),
  ];
  return [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason }], usage: request.stream_options ? null : usage },
    ...(request.stream_options ? [{ choices: [], usage }] : []),
    "[DONE]",
  ];
}

function messages({ content, stop_reason, usage }) {
  const deltas = (type, key, text) => pieces(text).map((piece) => ({ type, [key]: piece }));
  const blocks = content.flatMap(({ text, thinking, signature, input, ...block }, index) => [
    {
      type: "content_block_start",
      index,
      content_block: { ...block, ...(input ? { input: {} } : { [block.type]: "" }) },
    },
    ...[
      ...deltas("text_delta", "text", text),
      ...deltas("thinking_delta", "thinking", thinking),
      ...deltas("signature_delta", "signature", signature),
      ...deltas("input_json_delta", "partial_json", JSON.stringify(input)),
    ].map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ]);
  return [
    { type: "message_start", message: { content: [], usage: { ...usage, output_tokens: 1 } } },
    { type: "ping" },
    ...blocks,
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output_tokens } },
    { type: "message_stop" },
  ];
}

function responses(response) {
  const deltas = (kind, text) => pieces(text).map((delta) => ({ type: `response.${kind}.delta`, delta }));
  return [
    { type: "response.created", response: { status: "in_progress", error: null, output: [] } },
    ...response.output.flatMap((item) => [
      { type: "response.output_item.added", item: { type: item.type, phase: item.phase } },
      ...deltas("reasoning_summary_text", item.summary?.[0].text),
      ...deltas("output_text", item.content?.[0].text),
      ...deltas("function_call_arguments", item.arguments),
      { type: "response.output_item.done", item },
    ]),
    { type: `response.${response.status}`, response },
  ];
}

/** The events that stream this body, whose shape tells its protocol. */
export const eventsOf = (body, request = {}) =>
  (body.choices ? chatCompletions : body.output ? responses : messages)(body, request);

/** One event, as it is sent. */
export function wire(event, newline = "\n") {
  const data = typeof event === "string" ? event : JSON.stringify(event);
  return [...(event.type ? [`event: ${event.type}`] : []), `data: ${data}`, "", ""].join(newline);
}

/** A reply that sends these events. A function among them is awaited, and is given the response. */
export const streams =
  (...events) =>
  async (_, response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events) {
      if (typeof event === "function") await event(response);
      else await new Promise((sent) => response.write(wire(event), sent));
    }
    response.end();
  };

/** Sends events cut at arbitrary bytes, inside characters and line ends too. */
export async function sendInPieces(response, events, random) {
  const newline = random() < 0.5 ? "\n" : "\r\n";
  const bytes = Buffer.from(`: keep-alive${newline}${events.map((event) => wire(event, newline)).join("")}`);
  response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8" });
  for (let at = 0; at < bytes.length; await tick()) {
    const size = 1 + Math.floor(random() ** 3 * 60);
    response.write(bytes.subarray(at, at + size));
    at += size;
  }
  response.end();
}

/** A Chat Completions chunk with a piece of text, and the last chunk of an answer. */
export const words = (content) => ({ choices: [{ index: 0, delta: { content } }] });
export const STOP = { choices: [{ index: 0, delta: {}, finish_reason: "stop" }] };
