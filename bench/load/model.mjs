// A model that parses each request, and gives the reply in its argument.
import { createServer } from "node:http";

const reply = Buffer.from(process.argv[2] ?? "");
const server = createServer((request, response) => {
  /** @type {Buffer[]} */
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    if (chunks.length) JSON.parse(Buffer.concat(chunks).toString());
    response
      .writeHead(200, { "content-type": "application/json", "content-length": reply.length })
      .end(reply);
  });
});
server.listen(0, "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`listening on http://127.0.0.1:${port}`);
});
