import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openPreview, order } from "./page.mjs";

const schema = JSON.parse(readFileSync(new URL("../../dist/flow.schema.json", import.meta.url)));

const when = { ref: "ask.a", op: "==", value: "x" };
const inputs = { fixed: { value: 1 }, found: { ref: "ask.a" }, computed: { expr: "1" } };

/** A flow with each form of each part, since some controls only show for one. It need not be valid. */
const everyPart = {
  id: "all",
  inputs: { a: {} },
  faq: [{}],
  tools: [{}],
  results: { webhook: {}, email: { confirmation: {} } },
  steps: [
    {
      id: "ask",
      type: "questioner",
      followUp: { mode: "custom" },
      examples: [{}],
      fields: [
        { name: "a", enum: [{ value: "x" }], when },
        { name: "b", enum: { ref: "" }, when: { field: "a" } },
        { name: "c", type: "date", min: { ref: "" }, max: { field: "" }, open: {} },
        { name: "d", type: "time" },
        { name: "free" },
        { name: "e", type: "integer", scale: {} },
        { name: "f", type: "file" },
      ],
    },
    { type: "review" },
    { type: "say", inputs },
    { type: "set" },
    { type: "branch", cases: [{ when }] },
    { type: "repeat", times: 1, until: when },
    { type: "repeat", times: { ref: "" } },
    { type: "repeat", over: { ref: "" } },
    { type: "tool" },
    { type: "agent" },
    { type: "end" },
  ],
};

/** Every key of the schema, as the JSON pointer of its own schema. */
function keysOf(node, pointer = "#") {
  if (typeof node !== "object" || node === null) return [];
  const own = Object.keys(node.properties ?? {}).map((key) => `${pointer}/properties/${key}`);
  return [...own, ...Object.entries(node).flatMap(([key, inner]) => keysOf(inner, `${pointer}/${key}`))];
}

/** The schemas that lie on the way to a path of `value`, from the schema at `pointer`. */
function reached(pointer, value, path) {
  const node = pointer
    .split("/")
    .slice(1)
    .reduce((node, key) => node?.[key], schema);
  if (!node || (node.properties?.type?.const ?? value?.type) !== value?.type) return [];
  const alternatives = ["anyOf", "oneOf", "allOf"].flatMap((key) =>
    (node[key] ?? []).map((_, index) => `${pointer}/${key}/${index}`),
  );
  const [key, ...rest] = path;
  const members = key === undefined ? [] : [`properties/${key}`, "additionalProperties", "items"];
  return [
    pointer,
    ...[node.$ref ?? [], alternatives].flat().flatMap((other) => reached(other, value, path)),
    ...members.flatMap((member) => reached(`${pointer}/${member}`, value?.[key], rest)),
  ];
}

test("the form has a control for every key of the flow file's schema", async (t) => {
  const { page, choose, fill, outline } = await openPreview(t);
  await choose("JSON");
  await fill("JSON", JSON.stringify(everyPart));
  await choose("Form");
  const covered = new Set();
  for (const node of await outline.locator(".node").all()) {
    await node.click();
    await node.and(page.locator("[aria-current=true]")).waitFor();
    const places = await page
      .locator("[data-place]:has(input, select, textarea, button, [contenteditable])")
      .evaluateAll((all) => all.map(({ dataset }) => dataset.place));
    for (const place of places) {
      for (const pointer of reached("#", everyPart, place.match(/\w+/g) ?? [])) covered.add(pointer);
    }
  }
  // Steps are made and nested in the outline.
  const elsewhere = /\/(\$schema|steps|otherwise|Step\/oneOf\/\d+\/properties\/type)$/;
  assert.ok(covered.has("#/$defs/Field/properties/sensitive"));
  assert.deepEqual(
    keysOf(schema).filter((key) => !covered.has(key) && !elsewhere.test(key)),
    [],
  );
});

test("a form of several steps, with its tool and its results, is written through the controls", async (t) => {
  const fields = [
    { name: "kids", label: "children", type: "integer" },
    { name: "iban", label: "account" },
  ];
  const child = { id: "child", type: "questioner", fields: [{ name: "age", label: "age", type: "integer" }] };
  const steps = [
    { id: "each", type: "repeat", times: 2, steps: [child] },
    { id: "bye", type: "end", inputs: { kids: { ref: "cup.kids" } } },
  ];
  const { click, choose, control, fill, unfold, field, select, flow, sees, verdict } = await openPreview(t, {
    flow: order({ fields }, { steps }),
  });
  await unfold("Choices and rules", field(2));
  await control("Format", field(2)).selectOption("IBAN");
  await unfold("How it is asked", field(2));
  await fill("Its own question", "Which account?", field(2));
  await fill("Help", "For the refund.", field(2));
  for (const box of ["Sensitive", "May be skipped", "Ask only when…"]) await control(box, field(2)).check();
  await control("Comparison").selectOption(">");
  await fill("Value", "0");
  await select("each");
  await choose("As often as a value says");
  await fill("Times", "cup.kids");
  await click("Add an output");
  await control("Source").selectOption("ref");
  await fill("Reference", "child.age");
  await select("bye");
  await control("Outcome").selectOption("failed");
  await unfold("Inputs");
  await control("In words, as the summary shows it").check();
  await select("Flow settings");
  await click("Add a question");
  await fill("The visitor asks", "Is there parking?");
  await fill("Keywords", "parking, car");
  await fill("Your answer", "Yes, behind the house.");
  await fill("When a visitor asks for a person", "Call us.");
  await click("Add a tool");
  await control("Method").selectOption("GET");
  await control("Read-only").uncheck();
  for (const box of ["Keep each result on the server", "Send it to a webhook", "Send it by e-mail"])
    await control(box).check();
  await fill("To", "a@example.org, b@example.org");

  const account = {
    format: "iban",
    question: "Which account?",
    help: "For the refund.",
    skippable: true,
  };
  assert.deepEqual(
    await flow(),
    order(
      { fields: fields.with(1, { ...fields[1], ...account, when: { field: "kids", op: ">", value: 0 } }) },
      {
        faq: [
          { question: "Is there parking?", keywords: ["parking", "car"], answer: "Yes, behind the house." },
        ],
        handoff: { text: "Call us." },
        tools: [{ name: "tool", url: "https://api.example.org/", method: "GET", readOnly: false }],
        results: {
          webhook: { url: "https://example.org/askback" },
          email: { to: ["a@example.org", "b@example.org"] },
        },
        steps: [
          { ...steps[0], times: { ref: "cup.kids" }, outputs: { name: { ref: "child.age" } } },
          { ...steps[1], outcome: "failed", inputs: { kids: { ref: "cup.kids", display: true } } },
        ],
      },
    ),
  );
  await sees("Valid", verdict);
});

test("opening hours are edited day by day, and a rating gets its usual ends", async (t) => {
  const fields = (day, open, rating) => [
    { name: day, label: "day", type: "date", open },
    { name: "time", label: "time", type: "time", on: day },
    { name: "rating", label: "rating", type: "integer", ...rating },
  ];
  const [lunch, dinner] = ["12:00-14:00", "19:00-22:00"];
  const { control, choose, fill, retype, unfold, field, flow, sees, verdict } = await openPreview(t, {
    flow: order({ fields: fields("day", { weekly: { "thu-mon": [lunch], "fri,sat": [dinner] } }) }),
  });
  await unfold("Choices and rules", field(1));
  assert.equal(await control("Saturday").inputValue(), `${lunch}, ${dinner}`);
  await retype(control("Thursday"), `${lunch}, ${dinner}`);
  await fill("Monday", "");
  await fill("Closed on (List)", "12-25");
  await fill("Name", "visit", field(1));
  await unfold("Choices and rules", field(3));
  for (const style of ["A row of numbers", "Stars"]) await choose(style);
  await fill("The lowest means", "Poor");
  const open = { weekly: { "thu-sat": [lunch, dinner], sun: [lunch] }, closed: ["12-25"] };
  assert.deepEqual(
    await flow(),
    order({ fields: fields("visit", open, { min: 1, max: 5, scale: { style: "stars", low: "Poor" } }) }),
  );
  await sees("Valid", verdict);
});
