// The hotel and claim examples with their real tools and no model, as an untidy visitor uses them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";
import { examples } from "../support/examples.mjs";
import { assertRefused, serve } from "../support/server.mjs";

const day = (ahead) => new Date(Date.now() + ahead * 86_400_000).toISOString().slice(0, 10);

async function visit(t, flowId, locale) {
  const server = await serve(t, await examples(t, flowId));
  const chat = await createConversation({ endpoint: server.url, flowId, locale });
  await chat.start();
  async function say(...replies) {
    let turn;
    for (const reply of replies) turn = await chat.reply(reply);
    return { ...turn, said: turn.messages.join("\n") };
  }
  return { chat, say };
}

test("a hotel booking is corrected at its review", async (t) => {
  const { say } = await visit(t, "hotel", "en");
  assert.match((await say("can I bring my dog?")).said, /Dogs and cats are welcome/);
  const rooms = await say(day(20), day(22), "2", "1", "1");
  assert.deepEqual(
    rooms.suggestions.map(({ note }) => note),
    ["€220", "€320", "€520"],
  );
  const review = await say("the double", "Mara Lindqvist", "mara@example.org", "skip");
  assert.deepEqual([review.step, review.summary.rows.at(-1).display], ["check", null]);

  const again = await say({ step: "child.1", values: { age: 9 } });
  assert.deepEqual([again.step, again.suggestions.map(({ value }) => value)], ["pick", ["family", "suite"]]);
  assert.match((await say("Family", { step: "stay", values: { check_out: day(23) } })).said, /€480/);
  const done = await say("yes");
  assert.deepEqual(
    [done.outcome, done.output],
    ["completed", { reference: "H-1001", room: "family", total: 480 }],
  );
});

test("a claim is filed with all its items, and only with consent", async (t) => {
  const answers = [
    "HP-000000",
    "hp-204816",
    "A pipe burst.",
    "yesterday",
    "no",
    "A rug",
    "120",
    "yes",
    "A lamp",
    "35.50",
    "no",
  ];
  for (const [consent, outcome, output] of [
    ["no", "incomplete", { filed: false }],
    ["yes", "completed", { filed: true, reference: "CL-5001", total: 155.5 }],
  ]) {
    const { chat, say } = await visit(t, "claim");
    const review = await say(...answers, "GB82 WEST 1234 5698 7654 33", "GB82 WEST 1234 5698 7654 32");
    assert.match(review.said, /^[^\n]*\npolicy number: hp-204816\n.*item \(2\): A lamp.*IBAN: ••••/is);
    assert.equal((await say("yes")).links[0][0].label, "privacy notice");
    const done = await say(consent);
    assert.deepEqual([done.outcome, done.output], [outcome, output]);
    assert.doesNotMatch(JSON.stringify(chat.transcript().slice(-12)), /7654 33/);
  }
});

test("the API channel takes actions and changes, across a crash", async (t) => {
  const server = await serve(t, await examples(t, "hotel"));
  await server.say(undefined, { values: { check_in: day(20), check_out: day(21), adults: 2, children: 0 } });
  await server.say("Suite");
  await server.crash();
  const changed = await server.say(undefined, { step: "stay", values: { check_out: day(22) } });
  assert.match(changed.output.messages[0], /€520/);
  assertRefused(await server.execute("hello", { action: "back" }), 400, "invalid_request");
  assert.equal((await server.say(undefined, { action: "handoff" })).outcome, "handoff");
});
