// What counts as a failure of the model, and which failures are tried again.
import assert from "node:assert/strict";
import { test } from "node:test";
import { completion, fails, hangs, says, scripted } from "../support/mocks.mjs";
import { assertRefused, serve } from "../support/server.mjs";
import { form, SAM } from "./support/flows.mjs";

const WRONG = '{"values":{"name":"People"}}';

const PASSING = {
  "a 500": fails(500),
  "a 429": fails(429),
  "a reset": (_, response) => void response.socket.resetAndDestroy(),
  "a body that is cut off": (_, response) =>
    void response.writeHead(200).write("{", () => response.destroy()),
  "an HTML page": { body: "<html>Bad gateway</html>" },
  "a blank reply": says(" \n "),
  "thinking with no answer": says(`<think>${WRONG}`),
  "a truncated reply": completion({ content: WRONG }, "length"),
  "prose with no result": says("I would rather chat."),
  "an error inside a 200": { body: { ...says(WRONG).body, error: { message: "upstream failed" } } },
  "a reply of several megabytes": says(" ".repeat(3_000_000) + WRONG),
};

for (const [name, failure] of Object.entries(PASSING)) {
  test(`${name} is tried again`, async (t) => {
    const llm = await scripted(t, failure, SAM);
    const { json } = await (await serve(t, [form()], { llm })).task();
    assert.deepEqual([json.values, llm.requests.length], [{ name: "Sam" }, 2]);
  });
}

const PERMANENT = {
  "a bad request": fails(400),
  "a wrong key": fails(401),
  "an empty balance": fails(402),
  "an exhausted quota": fails(429, { type: "insufficient_quota" }),
  "a wrong key inside a 200": { body: { error: { code: 401 } } },
  "a refusal": completion({ content: WRONG, refusal: "I cannot help." }),
  "a filtered reply": completion({ content: WRONG }, "content_filter"),
  "a redirect": { status: 307, headers: { location: "/v1/chat/completions" }, body: "" },
  "a Retry-After beyond the deadline": fails(429, {}, { "retry-after": "3600" }),
};

for (const [name, failure] of Object.entries(PERMANENT)) {
  test(`${name} is not`, async (t) => {
    const llm = await scripted(t, failure, SAM);
    assertRefused(await (await serve(t, [form()], { llm })).task(), 502, "model_failed");
    assert.equal(llm.requests.length, 1);
  });
}

test("a task is tried three times", async (t) => {
  const llm = await scripted(t, fails(503));
  assertRefused(await (await serve(t, [form()], { llm })).task(), 502, "model_failed");
  assert.equal(llm.requests.length, 3);
});

test("Retry-After is honoured, in seconds and as a date", async (t) => {
  let date;
  const dated = () => {
    date = new Date(Date.now() + 3000).toUTCString();
    return fails(503, {}, { "retry-after": date });
  };
  const llm = await scripted(t, fails(429, {}, { "retry-after": "1" }), dated, SAM);
  assert.equal((await (await serve(t, [form()], { llm })).task()).status, 200);
  const [first, second, third] = llm.requests.map(({ at }) => at);
  assert.ok(second - first >= 990 && third >= Date.parse(date) - 10);
});

test("the deadline ends a hang, and a stream of keep-alive lines", async (t) => {
  const trickles = (_, response) => {
    const timer = setInterval(() => response.write("\n"), 20);
    response.writeHead(200).on("close", () => clearInterval(timer));
  };
  for (const reply of [hangs, trickles]) {
    const server = await serve(t, [form()], {
      llm: await scripted(t, reply),
      flags: ["--task-timeout", "300ms"],
    });
    assertRefused(await server.task(), 502, "model_failed");
  }
});

test("keep-alive lines before a reply, and a missing usage, do no harm", async (t) => {
  const llm = await scripted(t, { body: `\n\n\n${JSON.stringify({ choices: SAM.body.choices })}` });
  assert.deepEqual((await (await serve(t, [form()], { llm })).task()).json.values, { name: "Sam" });
});
