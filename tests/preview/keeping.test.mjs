import assert from "node:assert/strict";
import { test } from "node:test";
import { openPreview, order } from "./page.mjs";

test("work survives a reload, with the conditions it was tried under", async (t) => {
  const { page, fill, unfold, trial, flow, turn, sees } = await openPreview(t, { flow: order() });
  await fill("Most replies", "9");
  await unfold("Inputs and clock", trial);
  await fill("Opening message", "large", trial);
  await page.reload();
  assert.deepEqual(await flow(), order({ maxRounds: 9 }));
  await sees("large", turn(1));
});

test("what the first release stored opens whole", async (t) => {
  const text = JSON.stringify(
    order({ question: "Hello {{ who }}", inputs: { who: { ref: "inputs.who" } } }, { inputs: { who: {} } }),
  );
  const stored = {
    "flow:m1a2b3c4d5e6": { text, setup: { inputs: { who: "Ada" }, opening: "", clock: "2026-03-08T09:00" } },
    "flow:m9z8y7x6w5v4": { text: '{ "id": "unfinished", ', setup: { inputs: {}, opening: "", clock: "" } },
    open: "flow:m1a2b3c4d5e6",
    constraints: ["Tea is a drink."],
    language: "en",
  };
  const prepare = `if (location.host) for (const [key, value] of Object.entries(${JSON.stringify(stored)}))
    localStorage.setItem("askback-preview:1:" + key, JSON.stringify(value))`;
  const { hears, sees, saved, click, trial } = await openPreview(t, { prepare, locale: "fr" });
  await hears("Hello Ada");
  await sees("2026-03-08 09:00", trial);
  assert.equal(await saved("Export"), text);
  await click("Templates");
  await sees("Tea is a drink.");
  await click(/\(Flows\)$/);
  await click("unfinished");
  assert.equal(await saved("Export"), '{ "id": "unfinished", ');
});

test("two tabs see each other's edits, and an undo in one spares the other's", async (t) => {
  const first = await openPreview(t, { flow: order() });
  const second = await first.anotherTab();
  await first.fill("Question", "Thirsty?");
  await second.sees("Thirsty?");
  await first.fill("Most replies", "9");
  await second.page.waitForFunction(() => document.querySelector('[data-place$="maxRounds"] input').value);
  await second.fill("Question", "Hungry?");
  await first.sees("Hungry?");
  await first.click("Undo");
  assert.deepEqual(await first.flow(), order({ question: "Hungry?" }));
  await first.click("Undo");
  await first.sees("Another tab has changed that part");
  assert.deepEqual(await first.flow(), order({ question: "Hungry?" }));

  await second.click(/\(Flows\)$/);
  await second.click("Delete from this browser");
  await first.sees("deleted in another tab", first.verdict);
  assert.doesNotMatch(await first.verdict.innerText(), /and saved/);
  await first.click("Save it again");
  await first.page.reload();
  assert.deepEqual(await first.flow(), order({ question: "Hungry?" }));
});

test("a flow that could not be saved still says so after another was", async (t) => {
  const prepare = () => {
    const { setItem } = Storage.prototype;
    Storage.prototype.setItem = function (key, value) {
      if (value.includes("Too much")) throw new DOMException("full", "QuotaExceededError");
      setItem.call(this, key, value);
    };
  };
  const { fill, open, click, sees, verdict } = await openPreview(t, { prepare, flow: order() });
  await fill("Question", "Too much");
  await open(order({}, { id: "other" }));
  await sees("Valid, and saved", verdict);
  await click(/\(Flows\)$/);
  await sees("Not saved");
  await click("order");
  await sees("storage is full or blocked", verdict);
});

test("a switch that is set back brings back what it had taken out", async (t) => {
  const size = { name: "size", label: "size", enum: [{ value: "s", label: "Small" }, "l"] };
  const code = { name: "code", label: "code", pattern: "[A-Z]+", maxLength: 4 };
  const cups = { name: "cups", label: "cups", type: "integer", min: 1, max: 4 };
  const followUp = { mode: "custom", template: "And {unextracted_cn_field_names}?" };
  const start = order({ fields: [size, code, cups], followUp });
  const { control, fill, field, unfold, choose, flow, sees, verdict } = await openPreview(t, { flow: start });
  await control("Type", field(2)).selectOption("date");
  await control("Type", field(3)).selectOption("time");
  await fill("Name", "coupon", field(2));
  await choose("Smart");
  await sees("Valid", verdict);
  await unfold("Choices and rules", field(1));
  for (const form of ["One line", "Reference", "With labels"]) await choose(form, field(1));
  await control("Type", field(2)).selectOption("string");
  await control("Type", field(3)).selectOption("integer");
  await choose("Custom");
  await unfold("Choices and rules", field(3));
  for (const form of ["ref", "value"]) await control("Maximum", field(3)).selectOption(form);
  assert.deepEqual(await flow(), order({ fields: [size, { ...code, name: "coupon" }, cups], followUp }));
});

test("unfinished JSON in a schema box is saved, and the flow is not called valid", async (t) => {
  const { page, fill, control, verdict, sees, flow } = await openPreview(t, {
    flow: { id: "help", steps: [{ id: "helper", type: "agent" }] },
  });
  const box = "Structured output (JSON Schema)";
  await fill(box, '{ "type": "obj');
  await page.reload();
  await sees("steps[0].outputSchema", verdict);
  assert.equal(await control(box).inputValue(), '{ "type": "obj');
  await fill(box, '{ "type": "object" }');
  assert.deepEqual((await flow()).steps[0].outputSchema, { type: "object" });
});

test("a double click deletes one step, or one field", async (t) => {
  const says = ["first", "second"].map((id) => ({ id, type: "say", text: id }));
  const { page, select, field, flow } = await openPreview(t, { flow: order({}, { steps: says }) });
  await field(1).getByRole("button", { name: "Remove" }).dblclick();
  await select("second");
  await page.getByRole("button", { name: "Delete the step" }).dblclick();
  const { steps } = await flow();
  assert.deepEqual(
    [steps.map(({ id }) => id), steps[0].fields.map(({ name }) => name)],
    [["cup", "first"], ["drink"]],
  );
});

test("blocked storage is said, and the page still works", async (t) => {
  const prepare = () => {
    for (const area of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, area, {
        get() {
          throw new DOMException("blocked", "SecurityError");
        },
      });
    }
  };
  const { sees, hears } = await openPreview(t, { prepare, flow: order() });
  await sees("storage is full or blocked");
  await hears("What would you like?");
});

test("a shared link opens beside the visitor's own flow, runs no script and loads only the page", async (t) => {
  const markup = `<img src="x" onerror="document.title='ran'">`;
  const shared = order({ name: markup, question: `你好 ${markup}` }, { name: markup });
  const link = await (await openPreview(t, { flow: shared })).link();

  const { page, hears, flow, click, requests } = await openPreview(t, { flow: order({ maxRounds: 5 }) });
  await page.goto("about:blank");
  await page.goto(link);
  await hears(`你好 ${markup}`);
  assert.deepEqual(await flow(), shared);
  assert.equal(await page.locator("img[onerror]").count(), 0);
  assert.equal(page.url(), link.split("#")[0]);
  assert.deepEqual(
    requests.filter((url) => !url.startsWith(page.url())),
    [],
  );

  await click(/\(Flows\)$/);
  await click("order");
  assert.deepEqual(await flow(), order({ maxRounds: 5 }));
});

test("a link that is cut short says so, and changes nothing", async (t) => {
  const { page, link, sees, flow } = await openPreview(t, { flow: order() });
  await page.goto((await link()).slice(0, -20));
  await sees("cut short or damaged");
  assert.deepEqual(await flow(), order());
});

test("sharing gives the schema, and warns of a written-out key", async (t) => {
  const tools = [
    { name: "pay", url: "https://api.example.org/pay", headers: { Authorization: "Bearer abc" } },
    { name: "map", url: "https://api.example.org/map?api_key=abc" },
  ];
  const { page, click, dialog, sees } = await openPreview(t, { flow: order({}, { tools }) });
  await click("Share");
  await sees("written out in tools[1].url, tools[0].headers.Authorization.", dialog);
  const schema = await page.request.get(await dialog.getByRole("link").evaluate(({ href }) => href));
  assert.ok("steps" in (await schema.json()).properties);
});

test("an invalid flow is not shared or exported without a warning", async (t) => {
  const { fill, click, saved, sees, dialog } = await openPreview(t, { flow: order() });
  await fill("Most replies", "0");
  await sees("must be a whole number");
  await saved("Export");
  await sees("no server will run it");
  await click("Share");
  await sees("will not run for anyone", dialog);
  await click(/steps\[0\]\.maxRounds/, dialog);
  await dialog.waitFor({ state: "detached" });
});

test("two versions of a flow differ in the menu, and a deleted one can be brought back after a reload", async (t) => {
  const longer = order({}, { steps: [{ id: "bye", type: "end" }] });
  const { page, click, open, flow } = await openPreview(t, { flow: order() });
  await open(longer);
  await click("order (2) (Flows)");
  assert.match(
    await page.locator(".top .menu").innerText(),
    /order\s+Steps: 1 · Edited .+\s+order \(2\)\s+Steps: 2 · Edited /,
  );
  await click("Delete from this browser");
  assert.deepEqual(await flow(), order());
  await page.reload();
  await click(/\(Flows\)$/);
  await click("Bring back order");
  assert.deepEqual(await flow(), longer);
});

test("the form stays on its step when another tab moves or deletes one before it", async (t) => {
  const says = ["first", "second", "third"].map((id) => ({ id, type: "say", text: id }));
  const first = await openPreview(t, { flow: order({}, { steps: says }) });
  const second = await first.anotherTab();
  await first.select("second");
  await second.select("first");
  await second.click("Delete the step");
  await first.outline.getByText("first").waitFor({ state: "detached" });
  assert.equal(await first.control("Step id").inputValue(), "second");
  await second.select("second");
  await second.click("Delete the step");
  await first.control("Flow id").waitFor();
});
