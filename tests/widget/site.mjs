// A static site on loopback, as a customer of the widget would host one.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
};

/**
 * Serves `files` (path → text, or `{ body, headers }`), else the files under `root`, until the test ends.
 * `files` may be filled afterwards. `sent` lists what was served.
 */
export async function serveSite(t, { root = ".", files = {}, headers = {} } = {}) {
  const sent = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://site").pathname.replace(/\/$/, "/index.html");
    const file = files[path] ?? (await readFile(join(root, path)).catch(() => undefined));
    if (file === undefined) return response.writeHead(404).end();
    if (typeof file === "function") return file(request, response);
    const body = file.body ?? file;
    sent.push({ path, body });
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, ...headers, ...file.headers }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, files, sent };
}
