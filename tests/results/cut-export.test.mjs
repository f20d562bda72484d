// An export over HTTP/1.0, which is what nginx speaks by default. tests/proxies has the real nginx.
import assert from "node:assert/strict";
import { connect } from "node:net";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { API_KEY, serve } from "../support/server.mjs";
import { desk, visit } from "./support.mjs";

test("over HTTP/1.0 an export announces its length, so that a cut one is seen to be short", async (t) => {
  const server = await serve(t, [desk()]);
  for (const note of ["près de la fenêtre", "靠窗"]) await visit(server, ["Lyon", note]);
  const path = `${server.base}/results?format=csv`;
  const socket = connect(new URL(server.url).port, "127.0.0.1");
  socket.write(`GET ${path} HTTP/1.0\r\nAuthorization: Bearer ${API_KEY}\r\n\r\n`);
  const response = await buffer(socket);
  const end = response.indexOf("\r\n\r\n");
  const [head, body] = [response.subarray(0, end).toString(), response.subarray(end + 4)];
  assert.equal(Number(head.match(/content-length: (\d+)/)?.[1]), body.length, head);
  assert.match(head, /content-type: text\/csv/);
  assert.equal(body.toString(), `\u{feff}${(await server.call(path)).text}`);
});
