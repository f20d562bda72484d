// A field with opening hours offers only what is open.
import assert from "node:assert/strict";
import { test } from "node:test";
import { asking, GUESTS } from "./flows.mjs";
import { assertAccessible, PHONE, visit } from "./visit.mjs";

const open = {
  weekly: { "tue-sat": ["19:00-20:00"], sun: ["12:00-12:30"] },
  every: "30m",
  closed: ["05-28"],
};
const AT = { name: "at", label: "When", type: "datetime", min: "now", max: "2031-06-30 23:00:00", open };
const DAY = { name: "day", label: "Day", type: "date", min: "now", open };

/** A visit on Saturday 24 May 2031, at 19:15. */
async function visitInMay(t, flow, device) {
  const script = `Date.now = () => Date.parse("2031-05-24T19:15:00Z");`;
  const chat = await visit(t, {
    flow,
    script,
    lateScript: true,
    device: { locale: "en-GB", timezoneId: "UTC", ...device },
  });
  await chat.part("calendar").waitFor();
  return {
    ...chat,
    day: (name) => chat.page.getByRole("button", { name }).last(),
    openDays: () => chat.part("day").and(chat.page.locator(":enabled")).allInnerTexts(),
    times: () => chat.part("calendar").locator('[part="suggestion"]').allInnerTexts(),
  };
}

test("only open days can be picked, and each lists its own times that are still to come", async (t) => {
  const chat = await visitInMay(t, asking([AT]), { ...PHONE, viewport: { width: 320, height: 640 } });
  assert.deepEqual(await chat.openDays(), ["24", "25", "27", "29", "30", "31"]);
  await chat.day("24 May").tap();
  assert.deepEqual(await chat.times(), ["19:30", "20:00"]);
  await assertAccessible(chat);
  await chat.day("Next month").tap();
  assert.equal(await chat.day("Next month").getAttribute("aria-disabled"), "true");
  await chat.day(/\b1 June/).tap();
  assert.deepEqual(await chat.times(), ["12:00", "12:30"]);
  await chat.pick("12:30");
  assert.equal((await chat.output()).at, "2031-06-01 12:30:00");
});

test("the arrow keys pass over closed days, and a time is offered for the day that it is on", async (t) => {
  const chat = await visitInMay(t, asking([DAY, { name: "time", label: "Time", type: "time", on: "day" }]));
  await chat.day("24 May").focus();
  for (const key of ["ArrowRight", "ArrowRight", "ArrowDown", "Enter"]) await chat.page.keyboard.press(key);
  await chat.pick("19:00");
  const { day, time } = await chat.output();
  assert.deepEqual([day, time], ["2031-06-03", "19:00:00"]);
});

test("a closed time gets the nearest open ones beside the calendar, which a summary has too", async (t) => {
  const chat = await visitInMay(t, asking([AT, GUESTS], { confirm: true }));
  await chat.type("2 June at 19:00, 4 guests");
  await chat.day("31 May").and(chat.page.locator("[aria-current]")).waitFor();
  await chat.part("suggestion").filter({ hasText: "3 June" }).first().click();
  await chat.day("Change When").click();
  await chat.day(/\b4 June/).click();
  await chat.pick("20:00");
  await chat.part("summary").nth(1).waitFor();
  await chat.pick("Yes, that's correct");
  const { at, guests } = await chat.output();
  assert.deepEqual([at, guests], ["2031-06-04 20:00:00", 4]);
});
