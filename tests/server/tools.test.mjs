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
