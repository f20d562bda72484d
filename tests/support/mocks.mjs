// Models and tools on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/**
 * A server that records its requests. `answer(request, response)` gives `{ status, headers, body }`, or
 * nothing if it deals with the response itself.
 */
export async function mock(t, answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const sent = await text(request).catch(() => null);
    if (sent === null) return;
    const seen = {
      method: request.method,
      url: request.url,
      headers: request.headers,
      text: sent,
      json: sent ? JSON.parse(sent) : undefined,
      at: Date.now(),
    };
    requests.push(seen);
    const reply = await answer(seen, response);
    if (!reply) return;
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers });
    response.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** A server that gives these replies in turn, and then the last for ever. A reply may be an `answer` function. */
export function scripted(t, ...replies) {
  return mock(t, (...request) => {
    const reply = replies.length > 1 ? replies.shift() : replies[0];
    return typeof reply === "function" ? reply(...request) : reply;
  });
}

/** A Chat Completions reply, of 10 tokens. */
export function completion(message, finish_reason = "stop") {
  const choices = [{ message: { role: "assistant", content: null, ...message }, finish_reason }];
  return { body: { choices, usage: { prompt_tokens: 6, completion_tokens: 4, total_tokens: 10 } } };
}

export const says = (content) =>
  completion({ content: typeof content === "string" ? content : JSON.stringify(content) });

let ids = 0;

/** Tool calls, each given as `[name, arguments]`. */
export const toolCalls = (...list) =>
  list.map(([name, args]) => ({
    id: `call-${ids++}`,
    type: "function",
    function: { name, arguments: typeof args === "string" ? args : JSON.stringify(args) },
  }));

export const calls = (...list) => completion({ tool_calls: toolCalls(...list) }, "tool_calls");

export const fails = (status, error = {}, headers = {}) => ({
  status,
  headers,
  body: { error: { message: "no", ...error } },
});

/** A reply that is held back until `open()`. */
export function gated(reply) {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(() => opened.then(() => reply), { open });
}

export const hangs = () => {};

/** The contents of the tool messages in a request to the model. */
export const toolResults = (request) =>
  request.json.messages.filter(({ role }) => role === "tool").map(({ content }) => JSON.parse(content));
