// The grades behind the figures in docs/performance.md.
import assert from "node:assert/strict";
import { test } from "node:test";
import { grade, shares } from "../../bench/replies/score.mjs";

const guests = { name: "guests", label: "guests", type: "integer" };
const day = { name: "day", label: "day", type: "date" };

async function graded(reply, expect, { hasModel = true, ...rest } = {}) {
  const one = { locale: "en", now: "2026-03-11T10:00:00Z", question: "How many?", fields: [guests], ...rest };
  return (await grade({ ...one, reply, expect }, hasModel)).grade;
}

test("a reply is graded by what it means, and by whether it took a model", async () => {
  const riddle = "as many as a spider has legs";
  assert.equal(await graded("four", { values: { guests: 4 } }), "right");
  assert.equal(await graded("four", { values: { guests: 5 } }), "wrong");
  assert.equal(await graded("four", {}), "wrong");
  assert.equal(await graded(riddle, { values: { guests: 8 } }), "relayed");
  assert.equal(await graded(riddle, { values: { guests: 8 } }, { hasModel: false }), "missed");
  assert.equal(await graded(riddle, {}, { hasModel: false }), "right");
});

test("a confirmation or an exit is wrong unless it was meant", async () => {
  const known = { guests: 4 };
  assert.equal(await graded("yes", { act: "confirm" }, { known }), "right");
  assert.equal(await graded("yes", {}, { known }), "wrong");
  assert.equal(await graded("cancel", { act: "exit" }), "right");
  assert.equal(await graded("cancel", { act: "confirm" }, { known }), "wrong");
});

test("what earlier replies gave does not count against the last", async () => {
  const earlier = { fields: [guests, day], before: ["four"] };
  assert.equal(await graded("tomorrow", { values: { day: "2026-03-12" } }, earlier), "right");
});

test("shares are in percent", () => {
  assert.deepEqual(shares(["right", "right", "wrong"]), { right: 66.7, relayed: 0, missed: 0, wrong: 33.3 });
});
