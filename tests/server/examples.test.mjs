// The server-run examples, with their real tools.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inflateRawSync } from "node:zlib";
import { examples } from "../support/examples.mjs";
import { calls, mock, says, scripted, toolResults } from "../support/mocks.mjs";
import { serve } from "../support/server.mjs";

test("the agent asks for the site, and books there", async (t) => {
  const where = { site: "Lyon", day: "2030-05-06" };
  const llm = await scripted(
    t,
    calls(["ask_user", { question: "Sur quel site ?", suggestions: ["Paris", "Lyon"], restricted: true }]),
    calls(["list_rooms", { ...where, day: "vendredi prochain" }], ["list_rooms", where]),
    calls(["book_room", { ...where, room: "Saône" }], ["list_rooms", where]),
    says("C'est réservé."),
  );
  const server = await serve(t, await examples(t, "site-agent"), { llm });
  assert.equal((await server.say("Une salle le 6 mai 2030")).status, "pending");
  assert.deepEqual((await server.say("Lyon")).output.messages, ["C'est réservé."]);
  const [result] = (await server.call(`${server.base}/results`)).json.results;
  assert.deepEqual(result.output, { answer: "C'est réservé." });
  const [, refusal, before, booking, after] = toolResults(llm.requests[3]);
  assert.match(refusal.error, /at \/day, .*"date"/);
  assert.deepEqual([before.rooms.length, booking, after.rooms.length], [2, { reference: "S-101" }, 1]);
});

test("the questioner's values become a Word document", async (t) => {
  const server = await serve(t, await examples(t, "document"));
  await server.say();
  await server.say("周报");
  const { output } = await server.say("进度 <正常>");
  assert.ok(output.messages.at(-1).includes(output.values.result));
  const archive = Buffer.from(await (await fetch(output.values.result)).arrayBuffer());
  const name = "word/document.xml";
  assert.match(
    inflateRawSync(archive.subarray(archive.indexOf(name) + name.length)).toString(),
    /周报.*进度 &#60;正常/,
  );
});

test("the clinic asks again when the slot has just been taken", async (t) => {
  const server = await serve(t, await examples(t, "clinic"));
  async function patient(message) {
    const { token } = (await server.chat({})).json;
    const pick = async ({ label }) => (await server.chat({ token, message: label })).json.turn;
    return { pick, slots: (await server.chat({ token, message })).json.turn.suggestions };
  }
  const [quick, slow] = [await patient("Sam Sample"), await patient("Alex Sample")];
  const [slot] = quick.slots;
  assert.deepEqual((await quick.pick(slot)).output, { booked: true, slot: slot.value, reference: "C-1001" });
  const again = await slow.pick(slot);
  assert.deepEqual(again.messages, ["Sorry, that time has just been taken.", "Which time suits you?"]);
  assert.ok(!again.suggestions.some(({ value }) => value === slot.value));
  assert.equal((await slow.pick(again.suggestions[0])).output.reference, "C-1002");
});

test("the clinic finds a booking whose reply was lost, and books nothing twice", async (t) => {
  const [flow] = await examples(t, "clinic");
  const { url } = flow.tools[1];
  const lossy = await mock(t, async ({ text, headers }, response) => {
    const key = { "idempotency-key": headers["idempotency-key"] };
    const reply = await fetch(url, { method: "POST", body: text, headers: key });
    return lossy.requests.length > 1
      ? { status: reply.status, body: await reply.text() }
      : void response.destroy();
  });
  flow.tools[1].url = lossy.url;
  const server = await serve(t, [flow]);
  const { token } = (await server.chat({})).json;
  await server.chat({ token, message: "Sam Sample" });
  const { turn } = (await server.chat({ token, message: "the first one" })).json;
  assert.deepEqual([turn.outcome, turn.error.retryable], ["failed", true]);
  assert.equal((await server.chat({ token, retry: true })).json.turn.output.reference, "C-1001");
  assert.equal((await server.call(`${server.base}/results`)).json.results.length, 1);
});

test("the hotel offers another room if one has just been taken, and other dates if it is full", async (t) => {
  const server = await serve(t, await examples(t, "hotel"));
  const values = { check_in: "2099-05-06", check_out: "2099-05-08", adults: 4, children: 0 };
  async function guest(...replies) {
    const { token, turn } = (
      await server.chat({ values: { ...values, name: "Sam", email: "sam@example.org" } })
    ).json;
    const say = async (message) => (await server.chat({ token, message })).json.turn;
    for (const reply of replies) await say(reply);
    return { say, turn };
  }
  const [quick, slow] = [await guest("Family", "skip"), await guest("Family", "skip")];
  assert.equal((await quick.say("yes")).output.room, "family");
  const again = await slow.say("yes");
  assert.deepEqual(
    [again.messages[0], again.suggestions.length],
    ["Sorry, that room has just been taken.", 1],
  );
  assert.equal((await slow.say("Suite")).step, "check");
  assert.equal((await slow.say("yes")).output.room, "suite");

  const late = await guest();
  assert.deepEqual([late.turn.state, late.turn.suggestions], ["asking", []]);
  await late.say("actually, check-out on 2099-05-12");
  assert.equal((await late.say("and check-in on 2099-05-10")).suggestions.length, 2);
});
