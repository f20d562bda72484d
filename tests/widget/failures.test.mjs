import assert from "node:assert/strict";
import { test } from "node:test";
import { AREA, asking, GUESTS, MENU, NOTE } from "./flows.mjs";
import { visit } from "./visit.mjs";

const FLOW = asking([AREA, NOTE, GUESTS], { mode: "speed" });
const FLAKY = `window.online = false;
  chat.transport = async ({ reply }) => {
    if (window.online) return { values: { note: reply } };
    throw Object.assign(new Error("away"), { retryable: true });
  };`;

test("a network failure keeps what was typed, also across a reload, and offers a retry", async (t) => {
  const chat = await visit(t, { flow: FLOW, script: FLAKY });
  await chat.pick("Bar");
  await chat.type("a quiet corner");
  assert.equal((await chat.error()).code, "unavailable");
  assert.deepEqual(await chat.said(), ["Bar"]);
  assert.equal(await chat.part("input").inputValue(), "a quiet corner");
  await chat.reload();
  await chat.part("send").click();
  await chat.error();
  await chat.page.evaluate(() => Object.assign(window, { online: true }));
  await chat.part("retry").click();
  await chat.asked("Guests");
  assert.deepEqual(await chat.said(), ["Bar", "a quiet corner"]);
  assert.equal(await chat.part("input").inputValue(), "");
  assert.equal(await chat.part("error").count(), 0);
});

test("a reload during the wait keeps what was typed", async (t) => {
  const chat = await visit(t, { flow: FLOW, script: "chat.transport = () => new Promise(() => {});" });
  await chat.pick("Bar");
  await chat.type("a quiet corner");
  await chat.part("typing").waitFor();
  await chat.reload();
  assert.equal(await chat.part("input").inputValue(), "a quiet corner");
  assert.deepEqual(await chat.said(), ["Bar"]);
});

test("a reply past the limit stays in the box, with a word in the visitor's language", async (t) => {
  const chat = await visit(t, { flow: asking([NOTE], {}, "fr") });
  await chat.type("a".repeat(16_001));
  assert.equal((await chat.error()).code, "too_long");
  assert.match(await chat.part("error").innerText(), /trop long/);
  assert.equal((await chat.part("input").inputValue()).length, 16_001);
  await chat.type("court");
  assert.equal((await chat.output()).note, "court");
});

test("after the flow has changed, a stored conversation goes on with its values", async (t) => {
  const chat = await visit(t, { flow: asking([AREA, MENU, GUESTS]) });
  await chat.pick("Bar");
  await chat.pick("Lunch");
  await chat.asked("Guests");
  await chat.part("input").fill("5");
  chat.redeploy({ flow: asking([AREA, GUESTS], { question: "New question?" }) });
  await chat.page.reload();
  assert.equal((await chat.error()).code, "invalid_snapshot");
  assert.deepEqual(await chat.said(), ["Bar", "Lunch"]);
  await chat.page.getByRole("button", { name: "Continue" }).click();
  await chat.asked("New question");
  await chat.reload();
  await chat.part("send").click();
  assert.deepEqual(await chat.output(), { area: "Bar", guests: 5, STATUS: 0, USER_RESPONSE: "5" });
  assert.deepEqual(await chat.said(), ["Bar", "Lunch", "5"]);
});

test("a finished conversation of an older flow gives way in silence", async (t) => {
  const chat = await visit(t, { flow: asking([AREA]) });
  await chat.pick("Bar");
  await chat.output();
  chat.redeploy({ flow: asking([AREA], { question: "New question?" }) });
  await chat.reload();
  assert.deepEqual(await chat.part("message").allInnerTexts(), ["New question?"]);
  assert.deepEqual(await chat.events("error"), []);
});

test("an answer that arrives after reset() changes nothing", async (t) => {
  const script = "chat.transport = () => new Promise((resolve) => { window.finish = resolve; });";
  const chat = await visit(t, { flow: asking([NOTE], { mode: "speed" }), script });
  await chat.type("a quiet corner");
  await chat.part("typing").waitFor();
  await chat.host.evaluate((host) => {
    host.reset();
    window.finish({ values: { note: "a quiet corner" } });
  });
  await chat.page.waitForFunction(() => window.events.length > 1);
  assert.deepEqual(await chat.page.evaluate(() => window.events.map(({ type }) => type)), ["turn", "turn"]);
  assert.deepEqual(await chat.said(), []);
});

test("a visitor who quits gets no tick", async (t) => {
  const chat = await visit(t, { flow: asking([AREA], { allowExit: true }) });
  await chat.type("cancel");
  assert.equal((await chat.output()).STATUS, 100);
  assert.match(await chat.part("ending").innerText(), /Conversation ended/);
});

test("a long wait is told in minutes or hours", async (t) => {
  const script = `chat.transport = () => Promise.reject({ retryable: true, retryAfterMs: window.wait });`;
  const chat = await visit(t, { flow: FLOW, script });
  for (const [wait, when] of [
    [40_000, "in 40 seconds"],
    [601_000, "in 11 minutes"],
    [78_987_000, "in 22 hours"],
  ]) {
    await chat.page.evaluate((wait) => Object.assign(window, { wait }) && null, wait);
    await chat.type("a quiet corner");
    await chat.part("error").getByText(when).waitFor();
  }
});
