// Calls to tools: their address, headers, limits and retries.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fails, hangs, scripted } from "../support/mocks.mjs";
import { serve } from "../support/server.mjs";

const variable = (name) => `\${${name}}`;

/** Runs a flow that calls a tool and outputs its reply. */
async function call(t, tool, options) {
  const outputs = { found: { ref: "t.found" }, text: { ref: "t.BODY" }, status: { ref: "t.HTTP_STATUS" } };
  const steps = [
    { id: "t", type: "tool", tool: "tool", inputs: { query: { ref: "sys.query" } } },
    { id: "e", type: "end", outputs },
  ];
  const server = await serve(t, [{ id: "caller", tools: [{ name: "tool", ...tool }], steps }], options);
  const { output } = await server.say(variable("TOKEN"));
  return { values: output.values, failure: (await server.session()).failure?.message, log: server.log() };
}

test("the environment fills a tool's address and headers, and never its arguments", async (t) => {
  const { url, requests } = await scripted(t, { body: { found: 3 } });
  const tool = {
    url: `${variable("TOOLS")}/find`,
    headers: { authorization: `Bearer ${variable("TOKEN")}` },
  };
  assert.equal((await call(t, tool, { env: { TOOLS: url, TOKEN: "abc" } })).values.found, 3);
  const [{ url: path, headers, json }] = requests;
  assert.deepEqual(
    [path, headers.authorization, json],
    ["/find", "Bearer abc", { query: variable("TOKEN") }],
  );
});

test("a missing variable is named at start-up and at the call", async (t) => {
  const { failure, log } = await call(t, { url: `${variable("TOOLS")}/find` });
  assert.match(failure, /TOOLS is not set/);
  assert.match(log, /will fail: the environment variable TOOLS is not set/);
});

test("a tool that says 'not now' is called again with the same key", async (t) => {
  const { url, requests } = await scripted(t, fails(503), fails(429), { body: { found: 3 } });
  assert.equal((await call(t, { url })).values.found, 3);
  assert.deepEqual(
    [requests.length, new Set(requests.map(({ headers }) => headers["idempotency-key"])).size],
    [3, 1],
  );
});

test("a reply that is empty or not JSON is still a reply", async (t) => {
  const [text, empty] = [await scripted(t, { body: "OK\n" }), await scripted(t, { status: 204, body: "" })];
  assert.equal((await call(t, { url: text.url })).values.text, "OK");
  assert.equal((await call(t, { url: empty.url })).values.status, 204);
});

const FAILURES = {
  "a 500": [fails(500), /500/],
  "a redirect": [{ status: 307, headers: { location: "/elsewhere" }, body: "" }, /307/],
  "a hang": [hangs, /did not answer in 2s/],
  "a reset": [(_, response) => void response.socket.resetAndDestroy(), /broke/],
  "a large reply": [{ body: { text: "x".repeat(300_000) } }, /over 262144 bytes/],
  "a deep reply": [{ body: "[".repeat(100) + "]".repeat(100) }, /64 deep/],
};

for (const [name, [reply, cause]] of Object.entries(FAILURES)) {
  test(`${name} fails the run with its cause, and the call is not repeated`, async (t) => {
    const { url, requests } = await scripted(t, reply);
    assert.match(
      (await call(t, { url }, { flags: ["--tool-timeout", reply === hangs ? "2s" : "1m"] })).failure,
      cause,
    );
    assert.equal(requests.length, 1);
  });
}

/** Calls a tool with these arguments, and gives what it was sent and why the run failed. */
async function send(t, { path, ...tool }, args, more) {
  const { url, requests } = await scripted(t, { body: {} });
  const inputs = Object.fromEntries(Object.entries(args).map(([name, value]) => [name, { value }]));
  const steps = [{ id: "t", type: "tool", tool: "tool", inputs }];
  const server = await serve(t, [
    { id: "caller", tools: [{ name: "tool", url: url + path, ...tool }], steps },
  ]);
  await server.say("Hello", more);
  return { ...requests[0], failure: (await server.session()).failure?.message };
}

test("arguments go to the path, and the others to the query or the body", async (t) => {
  const args = { hotel: "a/b?c é", tags: ["x&y", 2], none: null, owner: "them" };
  for (const method of ["GET", "DELETE"]) {
    const sent = await send(t, { method, path: "/hotels/{hotel}/rooms?owner=us" }, args);
    const url = "/hotels/a%2Fb%3Fc%20%C3%A9/rooms?owner=us&tags=x%26y&tags=2";
    assert.deepEqual([sent.method, sent.url, sent.text], [method, url, ""]);
  }
  for (const method of ["POST", "PUT", "PATCH"]) {
    const sent = await send(t, { method, path: "/rooms/{id}" }, { id: 7, seats: 4 });
    assert.deepEqual([sent.method, sent.url, sent.json], [method, "/rooms/7", { seats: 4 }]);
  }
});

test("an argument that would name another resource fails the call before it is made", async (t) => {
  for (const id of ["..", "", null]) {
    const { url, failure } = await send(t, { method: "DELETE", path: "/rooms/{id}" }, { id });
    assert.equal(url, undefined);
    assert.match(failure, /needs the argument "id"/);
  }
});

test("the trusted user is in a header that nothing else can set", async (t) => {
  const tool = { path: "/", headers: { "Askback-User-Id": "admin" } };
  const header = async (more) => (await send(t, tool, {}, more)).headers["askback-user-id"];
  assert.equal(await header({ user_id: "auth0|sam@example.org" }), "auth0|sam@example.org");
  assert.equal(decodeURIComponent(await header({ user_id: "王 100%\n" })), "王 100%\n");
  assert.equal(await header(), undefined);
});

test("a tool that only reads is called again after a broken connection", async (t) => {
  const { url } = await scripted(t, FAILURES["a reset"][0], { body: { found: 3 } });
  assert.equal((await call(t, { url, method: "GET" })).values.found, 3);
});
