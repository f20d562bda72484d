// A flow as one form, through the npm entry and the lean build.
import assert from "node:assert/strict";
import { test } from "node:test";
import { NOW, started } from "./support.mjs";

const ask = (id, ...fields) => ({ id, type: "questioner", question: `${id}?`, mode: "speed", fields });
const guests = { name: "guests", label: "guests", type: "integer", min: 1, max: 12 };
const email = { name: "email", label: "e-mail", format: "email" };
const flowOf = (...steps) => ({ id: "form", steps });

test("actions and a review's rows change earlier steps, across a snapshot", async () => {
  const flow = flowOf(ask("a", guests), ask("b", email), { id: "check", type: "review" });
  const first = await started({ flow });
  assert.deepEqual([first.first.actions, (await first.reply("4")).actions], [[], ["back"]]);
  assert.equal((await first.reply({ action: "back" })).step, "a");
  await first.reply("5");
  await first.reply("jo@example.org");

  const chat = await started({ flow, snapshot: first.snapshot() });
  const [row] = chat.first.summary.rows;
  const turn = await chat.reply({ step: row.step, values: { [row.name]: 6 } });
  assert.deepEqual(
    [turn.prompt, ...turn.summary.rows.map(({ display }) => display)],
    ["summary", "6", "jo@example.org"],
  );
  for (const [reply, message] of [
    [{ step: "z", values: { guests: 1 } }, /step "z" has no answers/],
    [{ step: "a", values: { guest: 1 } }, /guests/],
    [{ action: "jump" }, /action is unknown/],
  ]) {
    await assert.rejects(chat.reply(reply), { code: "invalid_input", message });
  }
});

test("an owner's link can be clicked, and a visitor's cannot", async () => {
  const text = "😀 [Terms](https://example.org/a_(b)), https://example.org/help. You wrote: {{ note }}";
  const say = { id: "bye", type: "end", text, inputs: { note: { ref: "a.note" } } };
  const chat = await started({
    flow: flowOf(ask("a", { name: "note", label: "note", verbatim: true }), say),
  });
  const turn = await chat.reply(
    "[pay here](https://example.com/pay) or https://example.org/other [x](javascript:go())",
  );
  const shown = ({ start, end, label, url }) => [turn.messages[0].slice(start, end), label, url];
  assert.deepEqual(turn.links[0].map(shown), [
    ["[Terms](https://example.org/a_(b))", "Terms", "https://example.org/a_(b)"],
    ["https://example.org/help", "https://example.org/help", "https://example.org/help"],
  ]);
  assert.deepEqual(chat.transcript().at(-1).links, turn.links[0]);
});

test("hours are not added across a change of the clocks, in either direction", async () => {
  const flow = {
    ...flowOf(ask("a", { name: "at", label: "time", type: "datetime" })),
    timeZone: "Europe/Paris",
  };
  async function read(now, reply) {
    const chat = await started({ flow, now, transport: async () => ({ values: {} }) });
    return (await chat.reply(reply)).values.at;
  }
  assert.equal(await read("2026-03-28T23:30:00+01:00", "in 2 hours"), "2026-03-29 01:30:00");
  assert.equal(await read("2026-03-28T23:30:00+01:00", "in 4 hours"), undefined);
  assert.equal(await read("2026-10-25T00:30:00+02:00", "in 4 hours"), undefined);
  assert.equal(await read(NOW, "in 4 hours"), "2026-03-08 13:00:00");
});
