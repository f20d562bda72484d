// The host's part in a chat: refinements, `validate`, `answer`, and how a request ends.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConversation } from "askback";
import { ask, flowFor } from "askback/ask";
import { promptFor } from "askback/authoring";
import { z } from "zod";
import { asked, CLOCK, play } from "./support.mjs";

const team = z.object({ seats: z.int(), plan: z.enum(["pro", "team"]) });
const fitsPlan = ({ seats, plan }) => plan === "team" || seats <= 5;

test("a refinement is told before any summary or thanks, and its field is asked again", async () => {
  const schema = team.refine(fitsPlan, { path: ["seats"], error: "Pro has five seats." });
  for (const confirm of [false, true]) {
    const { chat, turn, said } = await play({ schema, confirm }, "12", "pro");
    assert.deepEqual(
      [turn.messages[0], asked(turn), turn.values],
      ["Pro has five seats.", "seats", { plan: "pro" }],
    );
    assert.doesNotMatch(said, /Thank you|check these/);
    await chat.reply("5");
    if (confirm) await chat.reply("yes");
    assert.deepEqual((await chat.result).content, { seats: 5, plan: "pro" });
  }
});

test("a correction at the summary is held to the refinement too", async () => {
  const schema = team.refine(fitsPlan, { path: ["seats"], error: "Pro has five seats." });
  const { turn } = await play({ schema, confirm: true }, "12", "team", { values: { plan: "pro" } });
  assert.deepEqual([turn.state, asked(turn)], ["asking", "seats"]);
});

test("a refinement with no path lets the user pick what to change", async () => {
  const { chat, turn } = await play({ schema: team.refine(fitsPlan, "Pro has five seats.") }, "12", "pro");
  assert.deepEqual([turn.messages[0], turn.prompt], ["Pro has five seats.", "change"]);
  await chat.reply("plan");
  await chat.reply("team");
  assert.deepEqual((await chat.result).content, { seats: 12, plan: "team" });
});

test("a refusal reaches back to an earlier item of a list, and keeps the others", async () => {
  const schema = z.object({ guests: z.array(z.object({ age: z.int() })) });
  const validate = ({ guests }) =>
    guests[0].age < 18 ? { "guests.0.age": "The first must be an adult." } : undefined;
  const { content, said } = await play({ schema, validate }, "3", "9", "7", "5", "40");
  assert.match(said, /must be an adult/);
  assert.deepEqual(content, { guests: [{ age: 40 }, { age: 7 }, { age: 5 }] });
});

test("a refinement may ask for an optional property", async () => {
  const schema = z
    .object({ invoice: z.boolean(), email: z.email().optional() })
    .refine(({ invoice, email }) => !invoice || email, {
      path: ["email"],
      error: "An invoice needs an address.",
    });
  const { content } = await play({ schema }, "yes", "skip", "ana@example.org");
  assert.deepEqual(content, { invoice: true, email: "ana@example.org" });
});

test("validate is called once for a content, and if it throws the reply can be sent again", async () => {
  const seen = [];
  const validate = async (content) => {
    if (seen.push(content) === 1) throw new Error("the seat service is down");
  };
  const { chat } = await play({ schema: team, validate, confirm: true }, "4");
  await assert.rejects(chat.reply("pro"), { code: "unavailable", message: /seat service/ });
  await chat.reply("pro");
  await chat.reply("yes");
  assert.deepEqual([(await chat.result).content, seen.length], [{ seats: 4, plan: "pro" }, 2]);
});

test("the host answers a side question, and the open one follows", async () => {
  const questions = [];
  const answer = (question) => (questions.push(question) === 1 ? "Team adds {{ sso }}." : undefined);
  const { chat, turn } = await play(
    { schema: team, answer },
    "4",
    "what's the difference between the plans?",
  );
  assert.deepEqual(
    [questions, turn.messages[0], asked(turn)],
    [["what's the difference between the plans?"], "Team adds {{ sso }}.", "plan"],
  );
  assert.match((await chat.reply("who won the cup?")).messages[0], /don't have an answer/);
});

test("a flow that the page holds has validate and answer too", async () => {
  const step = (id, field) => ({ id, type: "questioner", question: `${id}?`, fields: [field] });
  const steps = [
    step("size", { name: "guests", label: "guests", type: "integer" }),
    { id: "note", type: "say", text: "Nearly there." },
    step("where", { name: "area", label: "area", enum: ["Terrace", "Hall"] }),
  ];
  const validate = ({ guests, area }) => ({
    guests: guests === 13 ? "Not thirteen." : area === "Terrace" && guests > 6 && "The terrace seats six.",
    area: !area && "This one has yet to be asked.",
  });
  const chat = await createConversation({
    flow: { id: "table", steps },
    validate,
    answer: () => "Dogs are welcome.",
  });
  await chat.start();
  assert.deepEqual((await chat.reply("13")).messages, ["Not thirteen.", "size?"]);
  assert.deepEqual((await chat.reply("8")).messages, ["Nearly there.", "where?"]);
  assert.equal((await chat.reply("do you allow dogs?")).messages[0], "Dogs are welcome.");
  assert.deepEqual((await chat.reply("terrace")).messages, ["The terrace seats six.", "size?"]);
  const { output } = await chat.reply("6");
  assert.deepEqual([output.guests, output.area], [6, "Terrace"]);
});

test("a flow on a server cannot take them, and says so", async () => {
  const options = { endpoint: "http://127.0.0.1:9", flowId: "table", validate: () => undefined };
  await assert.rejects(createConversation(options), { code: "invalid_input", message: /page holds/ });
});

test("a quit declines, in a list too; an abort or a disposal cancels", async () => {
  assert.deepEqual((await play({ schema: z.array(z.int()) }, "2", "cancel")).result, { action: "decline" });
  const controller = new AbortController();
  const { chat } = await play({ schema: team, signal: controller.signal });
  controller.abort();
  assert.deepEqual(await chat.result, { action: "cancel" });
  await assert.rejects(chat.reply("4"), { code: "disposed" });
  const late = await ask({ message: "Tell me.", schema: team, signal: controller.signal });
  assert.deepEqual(await late.result, { action: "cancel" });
});

test("a snapshot goes on in another page", async () => {
  const { chat } = await play({ schema: team }, "4");
  assert.deepEqual((await play({ schema: team, snapshot: chat.snapshot() }, "pro")).content, {
    seats: 4,
    plan: "pro",
  });
});

test("a turn has each field's choices, also those that are not in focus", async () => {
  const { turn } = await play({ schema: team });
  assert.deepEqual(
    turn.fields.map(({ choices = [] }) => choices.map(({ value }) => value)),
    [[], ["pro", "team"]],
  );
  assert.deepEqual([turn.fields[0].min, turn.fields[0].max], [null, null]);
});

test("a backend words a task from the same request", async () => {
  const request = { message: "Tell me.", schema: z.object({ seats: z.int().describe("How many seats?") }) };
  const flow = await flowFor(request);
  async function transport(task) {
    assert.ok((await promptFor(flow, task)).messages.length > 0);
    return task.kind === "extract" ? { values: { seats: 3 }, quotes: { seats: "a trio" } } : { values: {} };
  }
  const { content } = await play({ ...request, transport, ...CLOCK }, "we are a trio these days");
  assert.deepEqual(content, { seats: 3 });
});
