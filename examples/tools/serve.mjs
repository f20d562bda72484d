// The tools of the example flows, in memory. usage: node examples/tools/serve.mjs [PORT]
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { fileClaim, findPolicy } from "./claims.mjs";
import { bookSlot, freeSlots } from "./clinic.mjs";
import { documents, makeDocument } from "./documents.mjs";
import { bookStay, findRooms } from "./hotel.mjs";
import { bookRoom, freeRooms } from "./rooms.mjs";

/** @typedef {{ status: number, body: object }} Reply */
/** @typedef {(args: Record<string, unknown>, origin: string) => Reply} Tool */

/** @type {[method: string, path: RegExp, tool: Tool][]} A named group in a path is an argument. */
const tools = [
  ["POST", /^\/clinic\/slots$/, freeSlots],
  ["POST", /^\/clinic\/book$/, bookSlot],
  ["POST", /^\/claims\/policy$/, findPolicy],
  ["POST", /^\/claims$/, fileClaim],
  ["POST", /^\/hotel\/rooms$/, findRooms],
  ["POST", /^\/hotel\/book$/, bookStay],
  ["POST", /^\/documents$/, makeDocument],
  ["GET", /^\/sites\/(?<site>\w+)\/rooms$/, freeRooms],
  ["POST", /^\/sites\/(?<site>\w+)\/bookings$/, bookRoom],
];

/**
 * askback repeats a call that a crash cut off, with the same Idempotency-Key. Giving the first reply
 * again is what keeps that from booking twice.
 * @type {Map<unknown, Reply>}
 */
const replies = new Map();

/** @type {(request: import("node:http").IncomingMessage) => Promise<Reply>} */
async function call(request) {
  const { pathname, searchParams, origin } = new URL(
    `http://127.0.0.1:${request.socket.localPort}${request.url}`,
  );
  const [, path, tool] =
    tools.find(([method, path]) => method === request.method && path.test(pathname)) ?? [];
  if (!path || !tool) return { status: 404, body: { error: "no such tool" } };
  const args =
    request.method === "GET"
      ? Object.fromEntries(searchParams)
      : await text(request)
          .then(JSON.parse)
          .catch(() => null);
  if (typeof args !== "object" || !args) return { status: 400, body: { error: "send a JSON object" } };
  const key = request.headers["idempotency-key"];
  const reply = replies.get(key) ?? tool({ ...args, ...path.exec(pathname)?.groups }, origin);
  if (key) replies.set(key, reply);
  return reply;
}

const server = createServer(async (request, response) => {
  const document = request.method === "GET" && documents.get(request.url ?? "");
  if (document) return void response.writeHead(200, document.headers).end(document.bytes);
  const { status, body } = await call(request);
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
});
server.on("error", (error) => {
  console.error(`The example tools cannot start: ${error.message}`);
  process.exit(1);
});
server.listen(Number(process.argv[2] ?? 8788), "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`The example tools are listening on http://127.0.0.1:${port}`);
});
