// The examples need no model for a visitor who answers what is asked.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";
import { examples } from "../support/examples.mjs";
import { says, scripted } from "../support/mocks.mjs";
import { serve } from "../support/server.mjs";

/** A date some two weeks ahead that falls on this day of the week, from Sunday as 0, and on no holiday. */
function inTwoWeeks(weekday) {
  const days = Array.from({ length: 21 }, (_, ahead) => new Date(Date.now() + (14 + ahead) * 86_400_000));
  const dates = days
    .filter((day) => day.getUTCDay() === weekday)
    .map((day) => day.toISOString().slice(0, 10));
  return dates.find((date) => !/(12-2[56]|01-01)$/.test(date));
}

/** For each questioner example, and the README's flow: what a tidy visitor says, and some of what the flow then outputs. */
const TIDY = {
  restaurant: [
    [
      `le ${inTwoWeeks(4)} à 20h pour quatre personnes`,
      "en terrasse",
      "Je m'appelle Lefebvre",
      "06 39 98 12 34",
      "oui",
    ],
    { time: "20:00:00", guests: 4, seating: "terrace", name: "Lefebvre", STATUS: 10, estimate: 114 },
  ],
  survey: [["9/10", "four stars", "The quick reply."], { score: 9, service: 4, comment: "The quick reply." }],
  plumber: [
    [
      "The kitchen tap drips.",
      "skip",
      "It can wait",
      "12 Mill Lane, Leeds LS1 4AB",
      `${inTwoWeeks(3)} at 10:00`,
      "I'm Hana Novak",
      "07700 900123",
      "hana@example.org",
      "yes",
    ],
    { urgency: "routine", address: "12 Mill Lane, Leeds LS1 4AB", visit: / 10:00:00$/, STATUS: 10 },
  ],
  "meeting-room": [["明天下午两点半，A102，六个人", "对"], { meeting_room: "A102", people: 6, STATUS: 10 }],
  "support-ticket": [
    ["delivery", "I want to cancel: it is 3 weeks late.", "jo@example.org", "skip", "yes"],
    { topic: "delivery", details: "I want to cancel: it is 3 weeks late.", order: null, STATUS: 10 },
  ],
  table: [
    ["Tomorrow at 8 pm, four of us", "I'm Hana Novak", "yes"],
    { guests: 4, name: "Hana Novak", STATUS: 10 },
  ],
  clinic: [["I'm Hana Novak", "the first one"], { booked: true }],
  document: [["周报", "本周完成了接口联调。"], { result: /^http/ }],
};

test("a tidy visitor finishes each questioner example with no model call", async (t) => {
  const llm = await scripted(t, says("{}"));
  const readme = JSON.parse(readFileSync("README.md", "utf8").match(/```json\n(.*?)```/s)[1]);
  const server = await serve(t, [...(await examples(t)), readme], { llm });
  for (const [flowId, [replies, expected]] of Object.entries(TIDY)) {
    const chat = await createConversation({ endpoint: server.url, flowId });
    let turn = await chat.start();
    for (const reply of replies) turn = await chat.reply(reply);
    assert.equal(turn.outcome, "completed", `${flowId}: ${turn.messages}`);
    for (const [name, value] of Object.entries(expected))
      (value instanceof RegExp ? assert.match : assert.equal)(turn.output[name], value);
    assert.equal(llm.requests.length, 0, flowId);
  }
});

test("the restaurant is closed on Mondays, and hands a large group to a person", async (t) => {
  const server = await serve(t, await examples(t, "restaurant"));
  const values = { name: "Lefebvre", phone: "06 39 98 12 34", seating: "inside" };
  const chat = await createConversation({ endpoint: server.url, flowId: "restaurant", values });
  await chat.start();
  const refused = await chat.reply({ values: { day: inTwoWeeks(1), guests: 12 } });
  assert.deepEqual([refused.values.day, refused.values.guests], [undefined, 12]);
  await chat.reply({ values: { day: inTwoWeeks(2), time: "19:30" } });
  assert.equal((await chat.reply("oui")).outcome, "handoff");
  const [result] = (await server.call(`${server.base}/results`)).json.results;
  assert.deepEqual([result.outcome, result.output.guests], ["handoff", 12]);
  assert.match(result.transcript[0].text, /\?$/);
});
