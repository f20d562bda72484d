import assert from "node:assert/strict";
import { test } from "node:test";
import { openPreview, order } from "./page.mjs";

test("an input that is renamed letter by letter keeps its row, its uses and its trial value", async (t) => {
  const question = (name) =>
    `{% if ${name} %}{% for item in [1] %}{{ ${name} }} {{ item }}{% endfor %}{% endif %}`;
  const flowWith = (input, name) =>
    order(
      {
        question: question(name),
        inputs: { [name]: { ref: `inputs.${input}` } },
        fields: [{ name: "size", label: "size", question: `Size, {{ ${name} }}?` }],
      },
      { inputs: { shop: { default: "A" }, [input]: {} } },
    );
  const { control, fill, retype, unfold, select, trial, flow, hears } = await openPreview(t, {
    flow: flowWith("who", "x"),
  });
  await fill("who", "Ada", trial);
  await unfold("Inputs");
  await retype(control("Name").first(), "items");
  await select("Flow settings");
  await retype(control("Name").nth(1), "2nd");
  assert.deepEqual(await flow(), flowWith("2nd", "items"));
  assert.equal(await control("2nd", trial).inputValue(), "Ada");
  await hears("Ada 1");
});

test("a field's name is followed into conditions and examples, which go when it does", async (t) => {
  const flowWith = (name) =>
    order({
      fields: [
        { name, label: "milk", type: "boolean" },
        { name: "kind", label: "kind", when: { field: name, op: "==", value: true } },
      ],
      examples: [{ query: "oat milk", values: { [name]: true, kind: "oat" } }],
    });
  const { fill, field, click, flow, sees, verdict } = await openPreview(t, { flow: flowWith("milk") });
  await fill("Name", "white", field(1));
  assert.deepEqual(await flow(), flowWith("white"));
  await click("Remove", field(1));
  assert.deepEqual(
    await flow(),
    order({
      fields: [{ name: "kind", label: "kind" }],
      examples: [{ query: "oat milk", values: { kind: "oat" } }],
    }),
  );
  await sees("Valid", verdict);
});

test("a key that has no control can be removed in the form", async (t) => {
  const { choose, fill, click, unfold, flow } = await openPreview(t);
  const example = (values) => ({ examples: [{ query: "big", values }] });
  await choose("JSON");
  await fill("JSON", JSON.stringify(order({ ...example({ size: "large", gone: 1 }), colour: "red" })));
  await choose("Form");
  await click("Remove colour");
  await unfold("Examples");
  await click("Remove values.gone");
  assert.deepEqual(await flow(), order(example({ size: "large" })));
});

test("a name that is taken leaves the first name, and not the last that was typed", async (t) => {
  const fields = ["arrival", "departure"].map((name) => ({ name, label: name }));
  const bye = { id: "cupboard", type: "say", inputs: { day: { ref: "cup.departure" } }, text: "{{ day }}" };
  const start = order({ fields }, { steps: [bye] });
  const { control, retype, field, flow, sees } = await openPreview(t, { flow: start });
  await retype(control("Name", field(2)), "arrival");
  await retype(control("Step id"), "cupboard");
  await sees("This name is taken. It stays “departure”.");
  assert.deepEqual(await flow(), start);
});

test("a choice that is retyped, in a line or a table, is followed into the branch that tests it", async (t) => {
  const flowWith = (choices, value) =>
    order(
      { fields: [{ name: "size", label: "size", enum: choices }] },
      { steps: [{ id: "pick", type: "branch", cases: [{ when: { ref: "cup.size", op: "==", value } }] }] },
    );
  const { page, control, retype, unfold, choose, flow } = await openPreview(t, {
    flow: flowWith(["small", "large"], "small"),
  });
  await unfold("Choices and rules");
  await control("Choices, with commas").press("Home");
  await page.keyboard.type("mini, ");
  for (const _ of "small") await page.keyboard.press("Delete");
  await page.keyboard.type("larger");
  assert.deepEqual(await flow(), flowWith(["mini", "larger", "large"], "larger"));
  await choose("With labels");
  await retype(control("Value").nth(1), "minimal");
  assert.deepEqual(await flow(), flowWith(["mini", "minimal", "large"], "minimal"));
});

test("a new field is named after its label, once", async (t) => {
  const { click, control, retype, field, flow } = await openPreview(t, { flow: order() });
  await click("Add a field");
  await retype(control("Label", field(3)), "Date d’arrivée");
  await click("Add a field");
  await retype(control("Label", field(4)), "Size");
  await retype(control("Label", field(3)), "Arrivée");
  assert.deepEqual((await flow()).steps[0].fields.slice(2), [
    { name: "date_d_arrivee", label: "Arrivée" },
    { name: "size_2", label: "Size" },
  ]);
});
