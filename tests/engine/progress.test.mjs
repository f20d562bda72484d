import assert from "node:assert/strict";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";

const count = (name, more) => ({ name, label: name, type: "integer", ...more });
const ask = (id, ...fields) => ({ id, type: "questioner", question: `${id}?`, fields });

test("a turn's progress counts the fields of every step, skipped ones too, and grows with a branch", async () => {
  const large = { when: { ref: "party.guests", op: ">", value: 8 }, steps: [ask("room", count("tables"))] };
  const steps = [
    ask("party", count("guests")),
    ask("extras", count("chairs", { skippable: true }), count("cakes", { required: false })),
    { id: "size", type: "branch", cases: [large] },
    ask("last", count("hours")),
  ];
  const chat = await createConversation({ flow: { id: "party", steps } });
  const turns = [await chat.start()];
  for (const reply of ["12", { action: "skip" }, "3", { action: "back" }, "2", "4"])
    turns.push(await chat.reply(reply));
  assert.deepEqual(
    turns.map(({ progress }) => `${progress.answered}/${progress.total}`),
    ["0/3", "1/3", "2/4", "3/4", "3/4", "3/4", "4/4"],
  );
});
