// A conversation whose flow is edited while it is under way.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { answersIn, createConversation } from "../../dist/index.js";
import { serve } from "../support/server.mjs";

const number = (name) => ({ name, label: name, type: "integer" });
const ask = (id, ...names) => ({ id, type: "questioner", question: `${id}?`, fields: names.map(number) });
const flowOf = (...steps) => ({ id: "trip", steps });

async function answered(options, ...replies) {
  const chat = await createConversation(options);
  let turn = await chat.start();
  for (const values of replies) turn = await chat.reply({ values });
  return { turn, snapshot: chat.snapshot() };
}

test("after a reload it finishes on the server's earlier version, unless nothing has been answered", async (t) => {
  const server = await serve(t, [flowOf(ask("first", "adults"), ask("second", "nights"))]);
  const served = (more) => ({ endpoint: server.url, flowId: "trip", ...more });
  const [begun, untouched] = [await answered(served(), { adults: 2 }), await answered(served())];
  await server.crash([flowOf(ask("other", "rooms"))]);
  const { turn } = await answered(served({ snapshot: begun.snapshot }), { nights: 3 });
  assert.deepEqual([turn.state, turn.output.nights], ["done", 3]);
  await assert.rejects(answered(served({ snapshot: untouched.snapshot })), { code: "invalid_snapshot" });
  assert.equal((await answered(served())).turn.step, "other");
});

test("every answer carries over to its own step and pass, and follows a field that has moved", async () => {
  const children = { id: "each", type: "repeat", times: 2, steps: [ask("child", "age")] };
  const before = flowOf(ask("adult", "age", "bags"), children, ask("stay", "nights", "rooms"));
  const replies = [{ age: 40, bags: 1 }, { age: 7 }, { age: 9 }, { nights: 3 }];
  const { turn, snapshot } = await answered({ flow: before }, ...replies);

  const refs = {
    adult: "adult.age",
    last: "child.age",
    bags: "luggage.bags",
    nights: "stay.nights",
    pet: "pet.age",
  };
  const outputs = Object.fromEntries(Object.entries(refs).map(([name, ref]) => [name, { ref }]));
  const steps = [ask("adult", "age"), ask("luggage", "bags"), children, before.steps[2], ask("pet", "age")];
  const after = flowOf(...steps, { id: "end", type: "end", outputs });
  await assert.rejects(answered({ flow: after, snapshot }), { code: "invalid_snapshot" });
  const carried = await answered(
    { flow: after, values: answersIn(snapshot, turn.values) },
    { rooms: 1 },
    { age: 2 },
  );
  assert.deepEqual(carried.turn.output, { adult: 40, last: 9, bags: 1, nights: 3, pet: 2 });
});

test("a released snapshot gives its answers, and one that is corrupt gives the open ones", () => {
  const { snapshot } = JSON.parse(readFileSync(new URL("snapshot-format-1.json", import.meta.url), "utf8"));
  assert.deepEqual(answersIn(snapshot, { room: "B2" }), { q: [{ room: "B2" }] });
  assert.deepEqual(answersIn("{", { open: 1 }), { open: 1 });
});
