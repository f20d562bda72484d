import assert from "node:assert/strict";
import { test } from "node:test";
import { openPreview, order } from "./page.mjs";

const fields = [
  { name: "room", label: "room", enum: [{ value: "suite", label: "Suite" }, "5"] },
  { name: "pets", label: "pets", type: "boolean", required: false },
  { name: "nights", label: "nights", type: "integer", required: false },
  { name: "code", label: "code", required: false },
];

const branching = (...conditions) => {
  const cases = conditions.map((when, index) => ({
    when,
    steps: [{ id: `case${index}`, type: "say", text: `Case ${index + 1} holds.` }],
  }));
  return order({ fields }, { steps: [{ id: "pick", type: "branch", cases }] });
};

test("a case's value is given in its field's type, or picked from its choices", async (t) => {
  const blank = { ref: "sys.query", op: "==", value: "x" };
  const { page, select, control, fill, flow, reply, hears } = await openPreview(t, {
    flow: branching(...Array(5).fill(blank)),
  });
  await select("pick");
  const cases = await page.locator(".condition").all();
  for (const [index, name] of ["pets", "nights", "code", "room", "room"].entries())
    await fill("Reference", `cup.${name}`, cases[index]);
  await control("Value", cases[0]).selectOption("Yes");
  await control("Comparison", cases[1]).selectOption("in");
  await control("Value", cases[1]).pressSequentially("1, 2");
  await fill("Value", "007", cases[2]);
  await control("Value", cases[3]).selectOption("Suite");
  await control("Comparison", cases[4]).selectOption("in");
  await control("5", cases[4]).check();
  assert.deepEqual(
    (await flow()).steps[1].cases.map(({ when }) => when.value),
    [true, [1, 2], "007", "suite", ["suite", "5"]],
  );
  await page.locator(".trial .bar select").selectOption("");
  await reply(1, "Suite");
  await hears("Case 4 holds.");
});

test("a case that can never match, and a step after the end, are warned of where they are", async (t) => {
  const flow = branching({ ref: "cup.pets", op: "==", value: "yes" });
  flow.steps.push({ id: "bye", type: "end" }, { id: "late", type: "say", text: "Too late." });
  const { page, verdict, outline, sees, control } = await openPreview(t, { flow });
  await sees("steps[3]", verdict);
  assert.equal(await outline.getByRole("img", { name: "Has a warning" }).count(), 2);
  await verdict.getByRole("button").first().click();
  await page.locator(".condition .caution").waitFor();
  await control("Value").selectOption("Yes");
  await page.locator(".condition .caution").waitFor({ state: "detached" });
});

test("a condition on a date is refused unless it is understood", async (t) => {
  const flow = branching({ ref: "cup.day", op: "<", value: "2027-03-12" });
  flow.steps[0].fields = [{ name: "day", label: "day", type: "date" }];
  flow.steps[1].otherwise = [{ id: "far", type: "say", text: "That is far off." }];
  const { page, select, fill, sees, editor, verdict, reply, hears } = await openPreview(t, { flow });
  await select("pick");
  await fill("Value", "12/03/2027");
  await sees("must be a date like 2027-03-12", editor);
  await fill("Value", "now+14d");
  await sees("Valid", verdict);
  await page.locator(".trial .bar select").selectOption("");
  await reply(1, "in 3 weeks");
  await hears("That is far off.");
});

test("removing a case says that its steps go too, and offers them back", async (t) => {
  const start = branching({ ref: "cup.pets", op: "==", value: true });
  const { select, click, fill, sees, flow } = await openPreview(t, { flow: start });
  await select("pick");
  await click("Remove");
  await sees("Removed, with the steps inside it (1).");
  await fill("Note", "Pets");
  await click("Bring it back");
  assert.deepEqual((await flow()).steps[1], { ...start.steps[1], description: "Pets" });
});
