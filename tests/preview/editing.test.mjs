import assert from "node:assert/strict";
import { test } from "node:test";
import { openPreview, order } from "./page.mjs";

const echo = { id: "echo", type: "say", inputs: { picked: { ref: "cup.size" } }, text: "One {{ picked }}." };

test("the meeting-room flow is built from an empty page through the form, and completed", async (t) => {
  const { page, click, fill, control, unfold, field, trial, reply, hears, sees, turn, flow } =
    await openPreview(t);
  await fill("Flow id", "meeting-room");
  await control("Language of the chat").selectOption("zh");
  await click("Add an input");
  await fill("Name", "room_list");

  await click("Add a questioner");
  await fill("Step id", "booking");
  await unfold("Inputs");
  await click("Add an input");
  await fill("Name", "available_rooms");
  await control("Source").selectOption("ref");
  await fill("Reference", "inputs.room_list");
  await control("Question").click();
  await page.keyboard.insertText("空闲的会议室：");
  await page.keyboard.type("{{");
  await page.getByRole("option", { name: "available_rooms" }).click();
  await page.keyboard.insertText("，订哪间？");

  await click("Add a field");
  await fill("Name", "meeting_room", field(1));
  await fill("Label", "会议室", field(1));
  await unfold("Choices and rules", field(1));
  await control("Choices, with commas", field(1)).pressSequentially("A101，A102, A103");
  await fill("Default", "A101", field(1));
  await click("Add a field");
  await fill("Name", "starts", field(2));
  await fill("Label", "开始时间", field(2));
  await control("Type", field(2)).selectOption("datetime");
  for (const setting of ["Let the visitor quit", "Ask for confirmation", "List choices in follow-ups"])
    await control(setting).check();
  await fill("Most replies", "4");

  assert.deepEqual(await flow(), {
    id: "meeting-room",
    locale: "zh",
    inputs: { room_list: {} },
    steps: [
      {
        id: "booking",
        type: "questioner",
        inputs: { available_rooms: { ref: "inputs.room_list" } },
        question: "空闲的会议室：{{ available_rooms }}，订哪间？",
        fields: [
          { name: "meeting_room", label: "会议室", enum: ["A101", "A102", "A103"], default: "A101" },
          { name: "starts", label: "开始时间", type: "datetime" },
        ],
        allowExit: true,
        confirm: true,
        showEnums: true,
        maxRounds: 4,
      },
    ],
  });

  await fill("Clock", "2026-03-08T09:00", trial);
  await fill("room_list", '["A101", "A102", "A103"]', trial);
  await hears("空闲的会议室：A101、A102、A103，订哪间？");
  await reply(1, "第二个");
  await reply(2, "明天下午两点半");
  await reply(3, "确认");
  await sees("STATUS 10", turn(4));
  assert.match(
    await turn(4).locator("table").innerText(),
    /A102\s+browser[\s\S]*2026-03-09 14:30:00\s+browser/,
  );
});

test("the core's error shows at its control as one types, and in the JSON view", async (t) => {
  const { page, fill, unfold, field, verdict, sees, choose, select, control } = await openPreview(t, {
    flow: order(),
  });
  await unfold("Choices and rules", field(1));
  await fill("Default", "huge", field(1));
  await sees("breaks the field's own rules", page.locator('[data-place="steps[0].fields[0].default"]'));

  await select("Flow settings");
  await verdict.getByRole("button").click();
  await control("Default", field(1)).and(page.locator(":focus")).waitFor();

  await choose("JSON");
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), '"huge"');
});

test("the form follows the JSON view, and broken JSON is kept as typed", async (t) => {
  const { page, choose, control, sees, verdict, fill, saved } = await openPreview(t, { flow: order() });
  await choose("JSON");
  await fill("JSON", JSON.stringify(order({ maxRounds: 7 })));
  await choose("Form");
  assert.equal(await control("Most replies").inputValue(), "7");

  await choose("JSON");
  await fill("JSON", '{ "id": "order", "steps": [');
  await page.reload();
  await sees("cut short", verdict);
  assert.equal(await saved("Export"), '{ "id": "order", "steps": [');
});

test("the form survives JSON of any shape", async (t) => {
  const { choose, fill, outline, sees, editor } = await openPreview(t);
  const odd = [
    null,
    7,
    { type: "questioner", fields: [3, { enum: 4, min: [], type: "date" }], examples: [0], inputs: [] },
    { type: "branch", cases: [null] },
    { type: "agent", tools: {} },
  ];
  await choose("JSON");
  await fill("JSON", JSON.stringify({ id: {}, locale: 5, tools: [null], inputs: { a: null }, steps: odd }));
  await choose("Form");
  for (const node of await outline.locator(".node").all()) {
    await node.click();
    await sees(/^(Step|Flow) id$/, editor);
  }
});

test("renaming a step, a field or an input carries its uses along", async (t) => {
  const start = order({ examples: [{ query: "big", values: { size: "large" } }] }, { steps: [echo] });
  const { fill, field, select, unfold, flow, sees } = await openPreview(t, { flow: start });
  await fill("Step id", "echo");
  await sees("This name is taken.");
  await fill("Step id", "mug");
  await fill("Name", "volume", field(1));
  await select("echo");
  await unfold("Inputs");
  await fill("Name", "chosen");
  const { steps } = await flow();
  assert.deepEqual(steps[0].examples[0].values, { volume: "large" });
  assert.deepEqual(steps[1], {
    ...echo,
    inputs: { chosen: { ref: "mug.volume" } },
    text: "One {{ chosen }}.",
  });
});

test("steps are added, nested, duplicated, reordered and deleted, and each change can be undone", async (t) => {
  const { page, click, outline, select, flow, sees } = await openPreview(t, {
    flow: order({}, { steps: [echo] }),
  });
  const ids = async () => (await flow()).steps.map(({ id }) => id);
  await click("Add a step");
  await click("Branch");
  await sees("if cup.STATUS in [0, 10]", outline);

  await outline.locator(".node", { hasText: "echo" }).dragTo(outline.locator(".arm li").first());
  assert.deepEqual((await flow()).steps[1].cases[0].steps, [echo]);

  await select("branch");
  await click("Duplicate the step");
  assert.equal((await flow()).steps[2].cases[0].steps[0].id, "echo_2");
  await click("Move up", page.locator(".section").first());
  assert.deepEqual(await ids(), ["cup", "branch_2", "branch"]);
  await click("Delete the step");
  assert.deepEqual(await ids(), ["cup", "branch"]);
  await page.keyboard.press("Control+z");
  assert.deepEqual(await ids(), ["cup", "branch_2", "branch"]);
  await click("Redo");
  assert.deepEqual(await ids(), ["cup", "branch"]);
});

test("follow-ups, labelled choices, bounds, examples and clarification are written as the file has them", async (t) => {
  const fields = [
    { name: "size", label: "size", enum: "small，large" },
    { name: "from", label: "from", type: "date" },
    { name: "to", label: "to", type: "date" },
  ];
  const { click, choose, fill, control, unfold, field, flow, select, sees, verdict } = await openPreview(t, {
    flow: order({ fields }, { steps: [{ id: "helper", type: "agent" }] }),
  });
  await unfold("Choices and rules", field(1));
  await choose("With labels", field(1));
  await control("Synonyms", field(1)).last().pressSequentially("big, grande");
  await unfold("Choices and rules", field(3));
  await control("Minimum", field(3)).selectOption("field");
  await control("Another field", field(3)).selectOption("from");
  await fill("Plus", "1d", field(3));
  await choose("Custom");
  await choose("Speed first");
  await unfold("Examples");
  await click("Add an example");
  await fill("The visitor writes", "a big one");
  await fill("→ size", "large");
  await select("helper");
  await control("Allow clarification questions").check();
  await fill("Most questions", "3");
  await control("Where the answer goes").selectOption("silent");
  await sees("It cannot ask");

  const [cup, helper] = (await flow()).steps;
  assert.deepEqual(cup.fields[0].enum, ["small", { value: "large", synonyms: ["big", "grande"] }]);
  assert.deepEqual(cup.fields[2].min, { field: "from", plus: "1d" });
  assert.deepEqual(
    [cup.mode, cup.followUp.mode, cup.examples],
    ["speed", "custom", [{ query: "a big one", values: { size: "large" } }]],
  );
  assert.deepEqual(helper.clarification, { enabled: true, maxQuestions: 3 });
  await sees("Valid", verdict);
});

test("the chat follows an edit without taking the caret from it", async (t) => {
  const { page, control, hears } = await openPreview(t, { flow: order() });
  await hears("What would you like?");
  await control("Question").fill("Thirsty?");
  await hears("Thirsty?");
  await page.keyboard.type(" Tell me.");
  await hears("Thirsty? Tell me.");
});

test("a constraint is saved as a template, reused, and improved only once the difference is accepted", async (t) => {
  const { page, click, fill, dialog, flow, open } = await openPreview(t, {
    flow: order({ constraints: "Tea is a drink." }),
  });
  await click("Save as a template");
  await page.reload();
  await open(order());
  await click("Templates");
  await click("Tea is a drink.");
  await click("Improve this");
  await fill("Rewrite", "Coffee is a drink.", dialog);
  assert.deepEqual(await dialog.locator("del, ins").allInnerTexts(), ["Tea", "Coffee"]);
  await click("Keep mine");
  assert.equal((await flow()).steps[0].constraints, "Tea is a drink.");
});

test("axe finds nothing in the form, the inspector, the JSON view or a dialog, light or dark", async (t) => {
  const { page, unfold, field, reply, turn, choose, click, violations } = await openPreview(t, {
    flow: order({}, { steps: [echo] }),
    reducedMotion: "reduce",
  });
  await unfold("Choices and rules", field(1));
  await reply(1, "large");
  await turn(2).waitFor();
  assert.deepEqual(await violations(), []);
  await page.emulateMedia({ colorScheme: "dark" });
  await choose("JSON");
  assert.deepEqual(await violations(), []);
  await click("Import");
  assert.deepEqual(await violations(), []);
});

test("the interface speaks the browser's language, and remembers another", async (t) => {
  const { page, sees } = await openPreview(t, { locale: "fr-CA" });
  await sees("Ajouter un questionneur");
  await page.getByLabel("Langue de l’interface").selectOption("zh");
  await page.reload();
  await sees("添加提问器");
  assert.equal(await page.locator("html").getAttribute("lang"), "zh");
});

test("an e-mail address is offered beside the types", async (t) => {
  const { control, field, flow } = await openPreview(t, { flow: order() });
  const drink = async (type) => {
    await control("Type", field(2)).selectOption(type);
    const { name: _name, label: _label, ...rules } = (await flow()).steps[0].fields[1];
    return rules;
  };
  assert.deepEqual(
    [await drink("E-mail"), await drink("Date"), await drink("Phone"), await drink("Text")],
    [{ format: "email" }, { type: "date" }, { format: "phone" }, {}],
  );
});
