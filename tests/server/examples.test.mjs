// The server-run examples, with their real tools.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inflateRawSync } from "node:zlib";
import { examples } from "../support/examples.mjs";
import { calls, says, scripted, toolResults } from "../support/mocks.mjs";
import { serve } from "../support/server.mjs";

test("the agent asks for the site, and books there", async (t) => {
  const where = { site: "Lyon", day: "2030-05-06" };
  const llm = await scripted(
    t,
    calls(["ask_user", { question: "Sur quel site ?", suggestions: ["Paris", "Lyon"], restricted: true }]),
    calls(["list_rooms", where]),
    calls(["book_room", { ...where, room: "Saône" }], ["list_rooms", where]),
    says("C'est réservé."),
  );
  const server = await serve(t, await examples(t, "site-agent"), { llm });
  assert.equal((await server.say("Une salle le 6 mai 2030")).status, "pending");
  assert.deepEqual((await server.say("Lyon")).output.messages, ["C'est réservé."]);
  assert.equal((await server.say("quitter")).outcome, "exited");
  const [, before, booking, after] = toolResults(llm.requests[3]);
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
