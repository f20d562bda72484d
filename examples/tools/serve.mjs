// The tools of the example flows, in memory. usage: node examples/tools/serve.mjs [PORT]
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { bookSlot, freeSlots } from "./clinic.mjs";
import { documents, makeDocument } from "./documents.mjs";
import { bookRoom, freeRooms } from "./rooms.mjs";

/** @typedef {{ status: number, body: object }} Reply */
/** @typedef {(args: Record<string, unknown>, origin: string) => Reply} Tool */

/** @type {Map<string, Tool>} */
const tools = new Map([
  ["/clinic/slots", freeSlots],
  ["/clinic/book", bookSlot],
  ["/documents", makeDocument],
  ["/rooms/free", freeRooms],
  ["/rooms/book", bookRoom],
]);

/**
 * askback repeats a call that a crash cut off, with the same Idempotency-Key. Giving the first reply
 * again is what keeps that from booking twice.
 * @type {Map<unknown, Reply>}
 */
const replies = new Map();

/** @type {(request: import("node:http").IncomingMessage) => Promise<Reply>} */
async function call(request) {
  const tool = request.method === "POST" && tools.get(request.url ?? "");
  if (!tool) return { status: 404, body: { error: "no such tool" } };
  const args = await text(request)
    .then(JSON.parse)
    .catch(() => null);
  if (typeof args !== "object" || !args) return { status: 400, body: { error: "send a JSON object" } };
  const key = request.headers["idempotency-key"];
  const reply = replies.get(key) ?? tool(args, `http://127.0.0.1:${request.socket.localPort}`);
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
