// Conversations through a model that fails in every way, at seeded moments.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { completion, fails, hangs, mock, says } from "../support/mocks.mjs";
import { serve } from "../support/server.mjs";
import { form } from "./support/flows.mjs";
import { seeded } from "./support/random.mjs";

const FIELDS = ["first", "second", "third"];
const FAULTS = [
  fails(429, {}, { "retry-after": "0" }),
  fails(429, { code: "insufficient_quota" }),
  fails(500),
  fails(503),
  hangs,
  (response) => void response.socket.resetAndDestroy(),
  { body: "\u0000<garbage" },
  { body: { choices: [7] } },
  says('{"values": {"first": '),
  completion({ content: '{"values":{}}' }, "length"),
];

async function faulty(t) {
  const random = seeded(11_235_813);
  const llm = await mock(t, ({ json }, response) => {
    if (random() < 0.4) {
      const fault = FAULTS[Math.floor(random() * FAULTS.length)];
      return typeof fault === "function" ? fault(response) : fault;
    }
    const [, name, value] = JSON.parse(json.messages.at(-1).content).reply.match(/(\w+) is (\w+)/);
    return says({ values: { [name]: value } });
  });
  const flow = form({
    mode: "effect",
    onModelError: "end",
    fields: FIELDS.map((name) => ({ name, label: name })),
  });
  return serve(t, [flow], {
    llm,
    flags: ["--task-timeout", "2s", "--max-model-calls", "8", "--tasks-per-minute", "9999"],
  });
}

/** Runs 30 conversations at once. `open(index)` gives a function from a reply to the output, once there is one. */
async function converse(t, open) {
  const endings = await Promise.all(
    Array.from({ length: 30 }, async (_, index) => {
      const reply = await open(index);
      const given = {};
      for (const name of FIELDS) {
        const value = `${name}${index}`;
        const output = await reply(`the ${name} is ${value}`);
        // Only a failed extraction has nothing to keep of its reply.
        if (output?.STATUS !== 201) given[name] = value;
        if (!output) continue;
        assert.deepEqual(
          FIELDS.map((field) => output[field]),
          FIELDS.map((field) => given[field] ?? null),
        );
        return output.STATUS;
      }
      return "unfinished";
    }),
  );
  assert.deepEqual(
    endings.filter((status) => ![0, 201, 202].includes(status)),
    [],
  );
  assert.ok(endings.some((status) => status > 200));
  t.diagnostic(`STATUS: ${endings.toSorted().join(" ")}`);
}

test("every server-run conversation ends with a STATUS, and loses no value", async (t) => {
  const server = await faulty(t);
  await converse(t, async (index) => {
    const session_id = `s${index}`;
    await server.say(undefined, { session_id });
    return async function reply(text) {
      const { json } = await server.execute(text, { session_id });
      if (!json.error) return json.output.values;
      assert.ok(json.error.retryable, json.error.code);
      return reply(text);
    };
  });
});

test("so does every conversation of the npm package", async (t) => {
  const { createConversation } = await import("../../dist/index.js");
  const server = await faulty(t);
  await converse(t, async () => {
    const chat = await createConversation({ endpoint: server.url, flowId: "form" });
    await chat.start();
    return async function reply(text) {
      const turn = await chat.reply(text).catch((error) => assert.equal(error.code, "unavailable"));
      return turn ? turn.output : sleep(50).then(() => reply(text));
    };
  });
});
