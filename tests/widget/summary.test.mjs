// Changing values in a summary or a review.
import assert from "node:assert/strict";
import { test } from "node:test";
import { AREA, asking, DAY, EXTRAS, GUESTS, NOTE } from "./flows.mjs";
import { assertAccessible, PHONE, visit } from "./visit.mjs";

const YES = "Yes, that's correct";

/** A visit to a summary of these fields and values. */
async function summarised(t, fields, values, options) {
  return editing(
    await visit(t, { flow: asking(fields, { confirm: true }), properties: { values }, ...options }),
  );
}

function editing(chat) {
  const summary = chat.part("summary").last();
  return {
    ...chat,
    summary,
    press: (name) => summary.getByRole("button", { name, exact: true, disabled: false }).first().click(),
    box: (name) => summary.getByLabel(name, { exact: true }),
    shows: (text) => summary.locator("b").getByText(text, { exact: true }).waitFor(),
  };
}

test("a yes does not confirm the old value while a new one stands in its editor", async (t) => {
  const chat = await summarised(t, [GUESTS, EXTRAS], { guests: 4, extras: ["Cake"] });
  await chat.press("Change Guests");
  await chat.box("Guests").fill("");
  await chat.pick(YES);
  await chat.box("Guests").fill("6");
  await chat.pick(YES);
  await chat.shows("6");
  await chat.press("Change Extras");
  await chat.pick("Music");
  await chat.type("yes");
  await chat.shows("Cake, Music");
  assert.deepEqual(await chat.events("done"), []);
  // An editor that was only opened holds nothing up.
  await chat.press("Change Guests");
  await chat.part("send").click();
  const { guests, extras } = await chat.output();
  assert.deepEqual([guests, extras], [6, ["Cake", "Music"]]);
});

test("saving one editor saves the others, and the focus follows the row", async (t) => {
  const chat = await summarised(t, [AREA, GUESTS, DAY], { area: "Bar", guests: 4, day: "2031-05-06" });
  await chat.press("Change Day");
  await chat.box("Day").fill("2031-06-07");
  await chat.press("Change Guests");
  await chat.box("Guests").fill("6");
  await chat.box("Guests").press("Enter");
  await chat.shows("6");
  assert.equal(await chat.summary.locator(":focus").getAttribute("aria-label"), "Change Guests");
  await chat.press("Change Guests");
  await chat.box("Guests").fill("7");
  await chat.press("Change Area");
  await chat.pick("Inside");
  await chat.shows("Inside");
  assert.deepEqual((await chat.events("turn")).at(-1).values, {
    area: "Inside",
    guests: 7,
    day: "2031-06-07",
  });
});

test("an editor keeps line breaks, and adds or removes an optional value", async (t) => {
  const optional = [GUESTS, AREA].map((field) => ({ ...field, required: false }));
  const chat = await summarised(t, [NOTE, ...optional], { note: "Two\nlines", area: "Bar" });
  await chat.press("Change Note");
  await chat.box("Note").press("Control+End");
  await chat.box("Note").press("Shift+Enter");
  await chat.box("Note").pressSequentially("more");
  await chat.press("Add Guests");
  await chat.box("Guests").fill("3");
  await chat.press("Change Area");
  await assertAccessible(chat);
  await chat.press("Remove");
  await chat.shows("3");
  await chat.pick(YES);
  const { note, guests, area } = await chat.output();
  assert.deepEqual([note, guests, area], ["Two\nlines\nmore", 3, null]);
});

test("Escape closes the editor first, and the panel next", async (t) => {
  const chat = await summarised(t, [GUESTS], { guests: 4 }, { attributes: "", script: "chat.open();" });
  await chat.press("Change Guests");
  await chat.page.keyboard.press("Escape");
  assert.equal(await chat.box("Guests").count(), 0);
  assert.equal(await chat.summary.locator(":focus").getAttribute("aria-label"), "Change Guests");
  await chat.page.keyboard.press("Escape");
  await chat.part("panel").waitFor({ state: "hidden" });
});

test("on a phone, the reason for a refused change is in sight, and the value is there to mend", async (t) => {
  const many = Array.from({ length: 12 }, (_, n) => ({ ...AREA, name: `area${n}` }));
  const values = { guests: 4, ...Object.fromEntries(many.map(({ name }) => [name, "Bar"])) };
  const chat = await summarised(t, [...many, GUESTS], values, { device: PHONE });
  await chat.press("Change Guests");
  await chat.box("Guests").fill("40");
  await chat.press("OK");
  await chat.asked("maximum");
  const [log, reason] = [
    await chat.part("log").boundingBox(),
    await chat.summary.getByText("maximum").boundingBox(),
  ];
  assert.ok(reason.y >= log.y && reason.y + reason.height <= log.y + log.height);
  await chat.press("Change Guests");
  assert.equal(await chat.box("Guests").inputValue(), "40");
});

test("a review changes the answers of several steps at once", async (t) => {
  const step = (field) => ({ id: field.name, type: "questioner", fields: [field] });
  const outputs = { guests: { ref: "guests.guests" }, day: { ref: "day.day" } };
  const steps = [
    step(GUESTS),
    step(DAY),
    { id: "check", type: "review" },
    { id: "end", type: "end", outputs },
  ];
  const chat = editing(await visit(t, { flow: { id: "trip", steps } }));
  await chat.type("4");
  await chat.type("6 May 2031");
  await chat.press("Change Guests");
  await chat.box("Guests").fill("6");
  await chat.press("Change Day");
  await chat.box("Day").fill("2031-06-07");
  await chat.press("OK");
  await chat.shows("6");
  await chat.pick(YES);
  assert.deepEqual(await chat.output(), { guests: 6, day: "2031-06-07" });
});

test("an edit that was not saved outlasts a reload, unless its editor was closed", async (t) => {
  const chat = await summarised(t, [GUESTS, EXTRAS, NOTE], { guests: 4, extras: ["Cake"], note: "None" });
  await chat.press("Change Guests");
  await chat.box("Guests").fill("6");
  await chat.press("Change Extras");
  await chat.pick("Music");
  await chat.press("Change Note");
  await chat.box("Note").fill("Never mind");
  await chat.press("Change Note");
  await chat.reload();
  assert.deepEqual([await chat.box("Guests").inputValue(), await chat.box("Note").count()], ["6", 0]);
  await chat.pick(YES);
  await chat.shows("6");
  await chat.pick(YES);
  const { guests, extras, note } = await chat.output();
  assert.deepEqual([guests, extras, note], [6, ["Cake", "Music"], "None"]);
});

for (const [wrong, right] of [
  ["Guests", "Rooms"],
  ["Rooms", "Guests"],
]) {
  test(`when ${wrong} is refused and ${right} is taken, each row says so, also after a reload`, async (t) => {
    const step = (field) => ({ id: field.name, type: "questioner", fields: [field] });
    const steps = [
      step(GUESTS),
      step({ ...GUESTS, name: "rooms", label: "Rooms" }),
      { id: "check", type: "review" },
    ];
    const chat = editing(await visit(t, { flow: { id: "trip", steps }, device: PHONE }));
    const row = (label) => chat.summary.locator(".row").filter({ hasText: new RegExp(`^${label}`) });
    await chat.type("4");
    await chat.type("4");
    for (const [label, value] of [
      [wrong, "40"],
      [right, "6"],
    ]) {
      await chat.press(`Change ${label}`);
      await chat.box(label).fill(value);
    }
    await chat.press("OK");
    await chat.shows("6");
    await row(wrong).getByText("maximum").waitFor();
    await row(right).getByText("Was: 4").waitFor();
    await assertAccessible(chat);
    await chat.reload();
    await row(wrong).getByText("maximum").waitFor();
    await chat.press(`Change ${wrong}`);
    assert.equal(await chat.box(wrong).inputValue(), "40");
    await chat.box(wrong).fill("5");
    await chat.press("OK");
    await chat.shows("5");
    assert.equal(await chat.summary.getByText("maximum").count(), 0);
  });
}
