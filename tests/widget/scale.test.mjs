import assert from "node:assert/strict";
import { test } from "node:test";
import { asking } from "./flows.mjs";
import { assertAccessible, PHONE, visit } from "./visit.mjs";

const SCORE = {
  name: "score",
  label: "Score",
  type: "integer",
  min: 0,
  max: 10,
  scale: { low: "Never", high: "Surely" },
};
const STARS = { name: "stars", label: "Food", type: "integer", min: 1, max: 5, scale: { style: "stars" } };

const point = ({ page }, name) => page.getByRole("radio", { name, exact: true, disabled: false });

test("a score from 0 to 10 is one row on a 320 px phone, and one tap answers", async (t) => {
  const device = { ...PHONE, viewport: { width: 320, height: 568 } };
  const chat = await visit(t, {
    flow: asking([SCORE, STARS]),
    attributes: "",
    script: "chat.open();",
    device,
  });
  await point(chat, "10, Surely").waitFor();
  const boxes = await chat
    .part("point")
    .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  assert.deepEqual([boxes.length, new Set(boxes.map(({ y }) => y)).size], [11, 1]);
  assert.ok(boxes.every(({ width, right }) => width >= 24 && right <= 320));
  await assertAccessible(chat);
  await point(chat, "0, Never").tap();
  await point(chat, "4 stars").tap();
  const { score, stars } = await chat.output();
  assert.deepEqual([score, stars], [0, 4]);
});

test("arrow keys move the mark without answering, and a summary changes a rating on its scale", async (t) => {
  const chat = await visit(t, { flow: asking([STARS], { confirm: true }) });
  await point(chat, "1 star").focus();
  for (const key of ["ArrowRight", "ArrowRight"]) await chat.page.keyboard.press(key);
  assert.deepEqual([await point(chat, "3 stars").isChecked(), await chat.said()], [true, []]);
  await chat.page.keyboard.press("Enter");
  await chat.part("change").click();
  assert.ok(await point(chat, "3 stars").isChecked());
  await point(chat, "5 stars").click();
  await chat.part("summary").nth(1).waitFor();
  await chat.pick("Yes, that's correct");
  assert.equal((await chat.output()).stars, 5);
});
