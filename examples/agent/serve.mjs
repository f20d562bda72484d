// `npm run example:agent`: a React app whose AI SDK agent asks through askback. usage: node serve.mjs [PORT]
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { json } from "node:stream/consumers";
import { build } from "esbuild";
import { mockModel } from "./mock-model.js";
import { respond } from "./route.js";

// In your own app, this is openai("…"), anthropic("…") or any other of the SDK's models.
const model = mockModel();

const { outputFiles } = await build({
  entryPoints: [join(import.meta.dirname, "app.jsx")],
  bundle: true,
  splitting: true,
  format: "esm",
  jsx: "automatic",
  // The repository's own settings are for Preact.
  tsconfigRaw: {},
  outdir: "out",
  write: false,
});
const scripts = new Map(outputFiles.map(({ path, contents }) => [`/${basename(path)}`, contents]));
const page = readFileSync(join(import.meta.dirname, "index.html"));

/**
 * @param {import("node:http").IncomingMessage} request
 * @returns {Promise<Response>}
 */
async function handle(request) {
  if (request.url === "/api/chat") return respond(model, (await json(request)).messages);
  if (request.url === "/") return new Response(page, { headers: { "content-type": "text/html" } });
  const script = scripts.get(request.url);
  return new Response(script, { status: script ? 200 : 404, headers: { "content-type": "text/javascript" } });
}

const server = createServer(async (request, response) => {
  const answer = await handle(request).catch((error) => new Response(error.message, { status: 400 }));
  response.writeHead(answer.status, Object.fromEntries(answer.headers));
  for await (const chunk of answer.body ?? []) response.write(chunk);
  response.end();
}).listen(Number(process.argv[2] ?? 8789), "127.0.0.1", () => {
  console.log(`Open http://127.0.0.1:${server.address().port}`);
});
