import assert from "node:assert/strict";
import { test } from "node:test";
import { AREA, asking, DAY, EXTRAS, GUESTS, MENU, NOTE, SEAT, TABLE } from "./flows.mjs";
import { PHONE, visit } from "./visit.mjs";

test("a button and a typed answer complete a flow, with progress on the way", async (t) => {
  const chat = await visit(t, { flow: TABLE });
  await chat.pick("Terrace");
  await chat.asked("Guests");
  assert.equal(await chat.part("progress").getAttribute("aria-label"), "1 of 2 answered");
  await chat.type("four");
  assert.deepEqual(await chat.output(), { area: "Terrace", guests: 4, STATUS: 0, USER_RESPONSE: "four" });
  assert.deepEqual(await chat.said(), ["Terrace", "four"]);
  assert.deepEqual(
    (await chat.events("turn")).map(({ state }) => state),
    ["asking", "asking", "done"],
  );
  assert.match(await chat.part("ending").innerText(), /All done/);
  assert.equal(await chat.part("input").isEditable(), false);
});

test("the header counts the whole flow, and a skip moves it on", async (t) => {
  const fields = [AREA, { ...MENU, skippable: true }, GUESTS];
  const steps = fields.map((field) => ({ id: field.name, type: "questioner", fields: [field] }));
  const chat = await visit(t, { flow: { id: "sample", steps } });
  await chat.pick("Bar");
  await chat.part("header").getByText("1 of 3 answered").waitFor();
  await chat.part("skip").click();
  await chat.part("header").getByText("2 of 3 answered").waitFor();
});

test("toggles answer a multiple field together", async (t) => {
  const chat = await visit(t, { flow: asking([EXTRAS]) });
  await chat.part("submit").click();
  for (const label of ["Music", "Flowers", "Cake", "Flowers"]) await chat.pick(label);
  assert.deepEqual(await chat.page.getByRole("button", { pressed: true }).allInnerTexts(), ["Cake", "Music"]);
  await chat.part("submit").click();
  assert.deepEqual((await chat.output()).extras, ["Cake", "Music"]);
});

test("a filter narrows a long list, whatever the case and accents", async (t) => {
  const chat = await visit(t, { flow: asking([SEAT]) });
  await chat.page.getByText("250 more", { exact: false }).first().waitFor();
  assert.equal(await chat.part("suggestion").count(), 50);
  await chat.part("filter").fill("nowhere");
  await chat.page.getByText("No match").waitFor();
  await chat.part("filter").fill("SIEGE 399");
  assert.deepEqual(await chat.part("suggestion").allInnerTexts(), ["Siège 399"]);
  await chat.pick("Siège 399");
  assert.equal((await chat.output()).seat, "Siège 399");
});

for (const [type, control, picked, value] of [
  ["date", "date", "2031-05-06", "2031-05-06"],
  ["time", "time", "19:30", "19:30:00"],
  ["datetime", "datetime-local", "2031-05-06T19:30", "2031-05-06 19:30:00"],
]) {
  test(`a ${type} has a native picker`, async (t) => {
    const chat = await visit(t, { flow: asking([{ name: "when", label: "When", type, min: value }]) });
    assert.equal(await chat.part("picker").getAttribute("type"), control);
    assert.equal(await chat.part("picker").getAttribute("min"), picked);
    await chat.part("picker").fill(picked);
    await chat.part("submit").click();
    assert.equal((await chat.output()).when, value);
  });
}

test("free text works beside a picker", async (t) => {
  const chat = await visit(t, { flow: asking([DAY]) });
  await chat.part("picker").waitFor();
  await chat.type("6 May 2031");
  assert.equal((await chat.output()).day, "2031-05-06");
});

test("each field gets its keyboard, and a keypad can be left for letters", async (t) => {
  const steps = [
    [GUESTS, "numeric", "3"],
    [{ name: "budget", label: "Budget", type: "number" }, "decimal", "12.5"],
    [{ name: "mail", label: "Mail", format: "email" }, "email", "guest@example.org"],
    [{ name: "phone", label: "Phone", format: "phone" }, "tel", "+1 202 555 0100"],
  ];
  const chat = await visit(t, { flow: asking(steps.map(([field]) => field)), device: PHONE });
  for (const [{ name }, keyboard, reply] of steps) {
    await chat.page.locator(`[part=input][inputmode=${keyboard}]`).waitFor();
    if (name === "guests") {
      await chat.page.getByRole("button", { name: "Type letters" }).tap();
      assert.equal(await chat.part("input").getAttribute("inputmode"), "text");
    }
    await chat.type(reply);
  }
  assert.equal((await chat.output()).STATUS, 0);
});

test("any value can be changed in the summary", async (t) => {
  const parking = { name: "parking", label: "Parking (car)", type: "boolean" };
  const values = {
    area: "Bar",
    guests: 2,
    day: "2031-05-06",
    extras: ["Cake"],
    note: "Two\nlines",
    parking: false,
  };
  const flow = asking([AREA, GUESTS, DAY, EXTRAS, NOTE, parking], { confirm: true });
  const chat = await visit(t, { flow, properties: { values } });
  const change = async (label, edit) => {
    const summaries = await chat.part("summary").count();
    await chat.page.getByRole("button", { name: `Change ${label}`, disabled: false }).click();
    await edit(chat.part("summary").last());
    await chat.part("summary").nth(summaries).waitFor();
  };
  const enter = (text) => async (summary) => {
    await summary.locator("input, textarea").fill(text);
    await summary.locator("input, textarea").press("Enter");
  };
  await chat.part("summary").waitFor();
  assert.equal((await chat.part("message").last().innerText()).match(/Bar|lines/g).length, 2);
  await change("Area", () => chat.pick("Terrace"));
  await change("Guests", enter("40"));
  await chat.asked("maximum");
  await change("Guests", enter("5"));
  await change("Day", enter("2031-06-07"));
  await change("Extras", () => chat.pick("Music").then(() => chat.part("submit").last().click()));
  await change("Note", enter("By the window"));
  await change("Parking", (summary) => summary.getByRole("button", { name: "Yes" }).click());
  await chat.pick("Yes, that's correct");
  const { USER_RESPONSE: _, ...output } = await chat.output();
  assert.deepEqual(output, {
    area: "Terrace",
    guests: 5,
    day: "2031-06-07",
    extras: ["Cake", "Music"],
    note: "By the window",
    parking: true,
    STATUS: 10,
  });
});

test("a summary in the flow's own words can be changed too", async (t) => {
  const flow = { ...asking([AREA], { confirm: true }), messages: { summaryLine: "{value} it is" } };
  const chat = await visit(t, { flow });
  await chat.pick("Bar");
  await chat.asked("Bar it is");
  await chat.part("change").click();
  await chat.pick("Inside");
  await chat.asked("Inside it is");
});

test("a double click answers once, even where the next question's button takes its place", async (t) => {
  const chat = await visit(t, { flow: asking([AREA, MENU, GUESTS]) });
  await chat.part("suggestion").first().dblclick();
  await chat.asked("Menu");
  await chat.part("suggestion").last().dispatchEvent("click", { detail: 2 });
  await chat.pick("Lunch");
  await chat.asked("Guests");
  assert.deepEqual(await chat.said(), ["Inside", "Lunch"]);
});

test("a double Enter answers once, and the typing indicator shows during the wait", async (t) => {
  const script = `chat.transport = () => new Promise((resolve) => { window.finish = resolve; });`;
  const chat = await visit(t, { flow: asking([NOTE, GUESTS], { mode: "speed" }), script });
  await chat.type("a quiet corner");
  await chat.page.keyboard.press("Enter");
  await chat.part("typing").waitFor();
  await chat.part("input").fill("typed ahead");
  await chat.page.evaluate(() => window.finish({ values: { note: "a quiet corner" } }));
  await chat.asked("Guests");
  assert.deepEqual(await chat.said(), ["a quiet corner"]);
  assert.equal(await chat.part("input").inputValue(), "typed ahead");
  assert.equal(await chat.part("typing").isVisible(), false);
});

test("Enter sends nothing during composition, or with Shift", async (t) => {
  const chat = await visit(t, { flow: TABLE });
  await chat.asked("First question");
  await chat.part("input").fill("ni hao");
  await chat.part("input").dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await chat.part("input").dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await chat.part("input").press("Shift+Enter");
  assert.equal(await chat.part("input").inputValue(), "ni hao\n");
  assert.deepEqual(await chat.said(), []);
});

test("typing does not reach the page's shortcuts", async (t) => {
  const script = `window.heard = [];
    for (const type of ["keydown", "keypress", "keyup"]) document.addEventListener(type, (e) => heard.push(e.key));`;
  const chat = await visit(t, { flow: asking([SEAT]), script });
  await chat.part("filter").pressSequentially("s/");
  await chat.part("input").pressSequentially("g?/");
  await chat.part("input").blur();
  await chat.page.keyboard.press("x");
  assert.deepEqual(await chat.page.evaluate(() => window.heard), ["x", "x", "x"]);
});

test("starting again asks first while there is something to lose", async (t) => {
  const chat = await visit(t, { flow: TABLE });
  await chat.pick("Bar");
  await chat.asked("Guests");
  await chat.part("restart").click();
  await chat.page.getByRole("button", { name: "Cancel" }).click();
  assert.deepEqual(await chat.said(), ["Bar"]);
  await chat.part("restart").click();
  await chat.page.getByRole("alert").getByRole("button", { name: "Start again" }).click();
  await chat.pick("Inside");
  await chat.type("2");
  assert.equal((await chat.output()).area, "Inside");
  await chat.part("ending").getByRole("button").click();
  await chat.asked("First question");
  assert.deepEqual(await chat.said(), []);
});

test("markup in a question, a label or a reply stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)> **bold** [a](https://example.org)";
  const flow = asking([{ name: "a", label: markup, enum: [markup, "b"] }, NOTE], {
    question: markup,
    confirm: true,
  });
  const chat = await visit(t, { flow });
  await chat.pick(markup);
  await chat.type(markup);
  await chat.part("summary").waitFor();
  assert.deepEqual(await chat.said(), [markup, markup]);
  assert.equal(await chat.part("log").locator("img, strong").count(), 0);
  // The one link is the owner's, in the question.
  const links = (part) => chat.part(part).locator("a").count();
  assert.deepEqual([await links("log"), await links("user"), await links("summary")], [1, 0, 0]);
});

for (const [locale, attributes, send] of [
  ["zh-CN", "inline", "发送"],
  ["fr", "inline", "Envoyer"],
  ["en-GB", "inline", "Send"],
  ["en", 'inline lang="fr-CA"', "Envoyer"],
]) {
  test(`a flow in ${locale} with [${attributes}] says "${send}"`, async (t) => {
    const chat = await visit(t, { flow: asking([AREA], {}, locale), attributes });
    await chat.asked("First question");
    assert.equal(await chat.part("send").getAttribute("aria-label"), send);
  });
}

test("French punctuation stays on the line of its word", async (t) => {
  const chat = await visit(t, {
    flow: asking([AREA], { question: "Bonjour ! Le « bar » : oui ? :)" }, "fr"),
  });
  const text = await chat.part("assistant").textContent();
  assert.equal(text.replaceAll("\u00a0", "~"), "Bonjour~! Le «~bar~»~: oui~? :)");
});
