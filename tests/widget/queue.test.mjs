// Messages that are typed while a turn is under way.
import assert from "node:assert/strict";
import { test } from "node:test";
import { asking, GUESTS, NOTE } from "./flows.mjs";
import { assertAccessible, visit } from "./visit.mjs";

const CHILDREN = { name: "children", label: "Children", type: "integer" };
/** A first question that only a model can settle. */
const WISH = { name: "wish", label: "Wish", enum: ["Window", "Garden"] };
const FIRST = "wherever the sunset shows best";
const FLOW = {
  id: "sample",
  steps: [WISH, GUESTS, CHILDREN].map((field) => ({
    id: field.name,
    type: "questioner",
    question: `${field.label}?`,
    mode: "speed",
    fields: [field],
  })),
};
const SLOW = `chat.transport = ({ reply }) => new Promise((resolve, reject) => {
  window.finish = () => resolve({ values: { wish: "Window" }, quotes: { wish: reply } });
  window.fail = () => reject(Object.assign(new Error("away"), { retryable: true }));
});`;

async function typeAhead(t, texts, flow = FLOW) {
  const chat = await visit(t, { flow, script: SLOW });
  await chat.type(FIRST);
  await chat.part("typing").waitFor();
  for (const text of texts) {
    await chat.page.keyboard.type(text);
    await chat.page.keyboard.press("Enter");
  }
  /** Ends the model's call that is under way, by `finish` or `fail`. */
  async function end(how) {
    await chat.page.waitForFunction(() => window.finish);
    await chat.page.evaluate((name) => {
      window[name]();
      window.finish = undefined;
    }, how);
  }
  return { ...chat, end };
}

async function assertBothTaken(chat) {
  const { guests, children } = await chat.output();
  assert.deepEqual([guests, children, await chat.said()], [2, 2, [FIRST, "2", "2"]]);
  assert.equal(await chat.part("input").inputValue(), "");
}

test("they stay apart, and each waits its turn", async (t) => {
  const chat = await typeAhead(t, ["2", "", "2"]);
  assert.deepEqual(await chat.part("queued").allInnerTexts(), ["2", "2"]);
  await assertAccessible(chat);
  await chat.end("finish");
  await assertBothTaken(chat);
});

test("they keep their order through a failure", async (t) => {
  const chat = await typeAhead(t, ["2", "2"]);
  await chat.end("fail");
  await chat.part("retry").waitFor();
  assert.deepEqual(await chat.part("queued").allInnerTexts(), [FIRST, "2", "2"]);
  await chat.part("retry").click();
  await chat.end("finish");
  await assertBothTaken(chat);
});

test("they keep their order through a reload", async (t) => {
  const chat = await typeAhead(t, ["2", "2"]);
  await chat.reload();
  await chat.end("finish");
  await assertBothTaken(chat);
});

test("a button that answers in their place puts them back in the box", async (t) => {
  const chat = await typeAhead(t, ["2"]);
  await chat.end("fail");
  await chat.part("retry").waitFor();
  await chat.pick("Garden");
  await chat.asked("Guests");
  assert.deepEqual([await chat.said(), await chat.part("input").inputValue()], [["Garden"], `${FIRST}\n2`]);
});

test("one that comes after the end is said not to have been sent", async (t) => {
  const chat = await typeAhead(t, ["and a high chair"], asking([WISH], { mode: "speed" }));
  await chat.end("finish");
  await chat.page.getByRole("alert").getByText("was not sent").waitFor();
  assert.equal(await chat.part("input").inputValue(), "and a high chair");
});

test("what is typed in the masked box never answers a field that is not sensitive", async (t) => {
  const pin = { name: "pin", label: "PIN", pattern: "[0-9]{4}", sensitive: true };
  const flow = asking([pin, NOTE], { followUp: { mode: "smart" } });
  const script = `chat.transport = () => new Promise((resolve) => { window.finish = resolve; });`;
  const chat = await visit(t, { flow, script });
  await chat.type("7391");
  await chat.page.waitForFunction(() => window.finish);
  await chat.part("input").fill("7391");
  await chat.part("input").press("Enter");
  assert.doesNotMatch(await chat.page.evaluate(() => JSON.stringify(sessionStorage)), /\b7391\b/);
  await chat.page.evaluate(() => window.finish({ question: "Any note?" }));
  await chat.page.getByRole("alert").getByText("was not sent").waitFor();
  assert.doesNotMatch(await chat.part("panel").innerText(), /7391/);
  assert.deepEqual(await chat.events("done"), []);
});
