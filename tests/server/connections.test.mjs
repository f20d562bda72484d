// Large, deep and stalled requests, static files, and the drain.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";
import { brotliCompressSync } from "node:zlib";
import { gated, hangs, scripted } from "../support/mocks.mjs";
import { assertRefused, folderOf, serve, until } from "../support/server.mjs";
import { form, SAM, survey } from "./support/flows.mjs";

/** Sends bytes, and gives what the server has written by the time it closes the connection. */
async function raw(server, bytes) {
  const socket = connect(new URL(server.url).port, "127.0.0.1").on("error", () => {});
  const chunks = [];
  socket.on("data", (chunk) => chunks.push(chunk)).write(bytes);
  await new Promise((closed) => socket.on("close", closed));
  return Buffer.concat(chunks).toString();
}

const head = (server, header) => `POST ${server.base}/tasks HTTP/1.1\r\nhost: test\r\n${header}\r\n\r\n`;

test("a body past the limit is refused, whether declared or streamed", async (t) => {
  const server = await serve(t, [form()], { flags: ["--client-timeout", "2s"] });
  const large = await server.task({ reply: "x".repeat(2_000_000) });
  assertRefused(large, 413, "too_large");
  assert.match(large.json.error.message, /256 KiB/);
  assert.match(await raw(server, head(server, "content-length: 9000000000")), /^HTTP\/1.1 413/);
  const chunk = `10000\r\n${" ".repeat(0x10000)}\r\n`;
  assert.match(
    await raw(server, head(server, "transfer-encoding: chunked") + chunk.repeat(5)),
    /^HTTP\/1.1 413/,
  );
});

test("a body that is deep, broken or no object gets an error that names the cause", async (t) => {
  const server = await serve(t, [form()]);
  const bodies = [
    ["[".repeat(100_000), /64 levels/],
    [`{"inputs":${"[".repeat(70)}${"]".repeat(70)}}`, /64 levels/],
    ['{"kind":', /not JSON/],
    ["", /not JSON/],
    ["[]", /object/],
    ["{}", /missing field `kind`/],
  ];
  for (const [body, cause] of bodies) {
    const refused = await server.visit(`${server.base}/tasks`, body);
    assertRefused(refused, 400, "invalid_request");
    assert.match(refused.json.error.message, cause);
  }
  assertRefused(await server.visit("/nothing"), 404, "not_found");
  assertRefused(await server.visit(`${server.base}/tasks`), 405, "method_not_allowed");
  assertRefused(await server.visit("/v1/flows/%ff"), 400, "invalid_request");
});

test("a connection that stalls in its head or its body is closed, and gives its place up", async (t) => {
  const server = await serve(t, [form()], { flags: ["--client-timeout", "1s", "--max-connections", "2"] });
  const stalls = ["", "POST /v1/flo", `${head(server, "content-length: 100")}{`].map((bytes) =>
    raw(server, bytes),
  );
  assert.match((await Promise.all(stalls))[2], /^HTTP\/1.1 408/);
  assert.equal((await server.visit("/healthz")).status, 200);
});

test("so is one that never reads its reply", async (t) => {
  const folder = folderOf(t, { "large.bin": Buffer.alloc(40_000_000) });
  const server = await serve(t, [], {
    flags: ["--static", folder, "--client-timeout", "1s", "--max-connections", "1"],
  });
  const socket = connect(new URL(server.url).port, "127.0.0.1").on("error", () => {});
  t.after(() => socket.destroy());
  socket.write("GET /large.bin HTTP/1.1\r\nhost: test\r\n\r\n");
  await once(socket, "readable");
  assert.equal((await server.visit("/healthz")).status, 200);
});

test("static files have their media types, gzip and CORS, and hidden ones are not served", async (t) => {
  const script = "export const word = 'é';\n".repeat(100);
  const files = {
    "site/preview/index.html": "<p>é",
    "site/a.js": script,
    "site/a.wasm": script,
    "site/.env": "KEY",
    "outside.txt": "KEY",
  };
  const origin = "https://shop.example.org";
  const server = await serve(t, [], {
    flags: ["--static", `${folderOf(t, files)}/site`, "--allow-origin", origin],
  });
  const types = {
    "/preview": "text/html; charset=utf-8",
    "/a.js": "text/javascript; charset=utf-8",
    "/a.wasm": "application/wasm",
  };
  for (const [path, type] of Object.entries(types)) {
    assert.equal((await server.visit(path)).headers.get("content-type"), type);
  }
  const { headers, text } = await server.visit("/a.wasm", undefined, { headers: { origin } });
  assert.deepEqual(
    [headers.get("content-encoding"), headers.get("access-control-allow-origin"), text],
    ["gzip", origin, script],
  );
  for (const path of ["/.env", "/%2Eenv", "/..%2foutside.txt", "/missing.js"]) {
    assertRefused(await server.visit(path), 404, "not_found");
  }
});

test("a Brotli file is sent in place of its neighbour, and only hashed addresses are kept for good", async (t) => {
  const hash = "3f9a1c2b7d4e5f60";
  const folder = folderOf(t, {
    [`panel-${hash}.js`]: "plain",
    [`panel-${hash}.js.br`]: brotliCompressSync("packed"),
    "lean.wasm": "wasm",
    "lean.wasm.hash": hash,
    "team-photographs.js": "own",
  });
  const server = await serve(t, [], { flags: ["--static", folder] });
  for (const [accepted, text] of Object.entries({ "gzip, br": "packed", identity: "plain" })) {
    const reply = await server.visit(`/panel-${hash}.js`, undefined, {
      headers: { "accept-encoding": accepted },
    });
    assert.deepEqual(
      [reply.text, reply.headers.get("content-type")],
      [text, "text/javascript; charset=utf-8"],
    );
    assert.match(reply.headers.get("vary"), /accept-encoding/);
  }
  const caching = async (path) => (await server.visit(path)).headers.get("cache-control");
  for (const path of [`/panel-${hash}.js`, `/lean.wasm?v=${hash}`])
    assert.match(await caching(path), /immutable/);
  for (const path of [
    "/lean.wasm",
    "/lean.wasm?v=0000000000000000",
    "/team-photographs.js",
    `/gone-${hash}.js`,
  ]) {
    assert.equal(await caching(path), "no-cache", path);
  }
});

test("SIGTERM refuses new connections, and finishes the requests in flight", async (t) => {
  const held = gated(SAM);
  const llm = await scripted(t, held);
  const server = await serve(t, [form()], { llm });
  const task = server.task();
  await until(() => llm.requests.length);
  const ended = server.stop("SIGTERM");
  await until(() =>
    server.visit("/healthz").then(
      () => false,
      () => true,
    ),
  );
  held.open();
  assert.deepEqual([(await task).json.values, await ended], [{ name: "Sam" }, 0]);
});

test("SIGTERM also finishes a turn whose caller has hung up", async (t) => {
  const [held, client] = [gated({ body: {} }), new AbortController()];
  const tool = await scripted(t, held);
  const server = await serve(t, [survey(tool, 2)]);
  await server.say();
  const turn = server.execute("alpha", { signal: client.signal });
  await until(() => tool.requests.length);
  client.abort();
  await assert.rejects(turn);
  const ended = server.stop("SIGTERM");
  await until(() => server.log().includes("draining"));
  held.open();
  await ended;
  await server.start();
  assert.deepEqual([(await server.session()).history.at(-1).text, tool.requests.length], ["Word 1?", 1]);
});

test("the drain has a deadline", async (t) => {
  const llm = await scripted(t, hangs);
  const server = await serve(t, [form()], {
    llm,
    flags: ["--drain-timeout", "200ms", "--task-timeout", "1h"],
  });
  const cutOff = assert.rejects(server.task());
  await until(() => llm.requests.length);
  assert.equal(await server.stop("SIGTERM"), 0);
  await cutOff;
});
