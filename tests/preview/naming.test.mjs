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
  const { control, fill, unfold, select, trial, flow, hears } = await openPreview(t, {
    flow: flowWith("who", "x"),
  });
  const retype = async (box, name) => {
    await box.selectText();
    await box.pressSequentially(name);
  };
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
