// For a server's flow the wasm comes in pieces, and a visitor fetches those that their conversation needs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ASK_CITY, ASK_DAY, helpdesk } from "../server/support/flows.mjs";
import { calls, says } from "../support/mocks.mjs";
import { until } from "../support/server.mjs";
import { AREA, asking, GUESTS, MENU, TABLE } from "./flows.mjs";
import { pieceOf, served } from "./served.mjs";

// The target is 220 kB for everyone. A visitor who types is over it, and their bound keeps that from growing.
const BUDGET = { buttons: 220_000, typed: 278_000 };
const CHOICES = asking([AREA, MENU]);

const downloads = ({ site }) => site.sent.filter(({ path }) => path.startsWith("/dist/"));
const gzipped = (chat) =>
  downloads(chat).reduce((sum, { body }) => sum + gzipSync(body, { level: 9 }).length, 0);
const wasmOf = (chat) =>
  downloads(chat)
    .flatMap(({ path }) => /([a-z-]+?)(-[0-9a-f]{16})?\.wasm$/.exec(path)?.[1] ?? [])
    .sort();

for (const locale of ["en", "fr", "zh"]) {
  test(`in ${locale}, buttons take the base alone, and the first key fetches the reader`, async (t) => {
    const { chat } = await served(t, asking([AREA, MENU], {}, locale));
    await chat.pick("Bar");
    await chat.asked("Menu");
    await chat.page.waitForLoadState("networkidle");
    assert.deepEqual(wasmOf(chat), ["lean-base"]);
    const buttons = gzipped(chat);

    await chat.part("input").press("d");
    await until(() => wasmOf(chat).includes("lean-reading"));
    await chat.type("dinner");
    assert.equal((await chat.output()).menu, "Dinner");
    assert.deepEqual(wasmOf(chat), ["lean-base", "lean-reading"]);
    t.diagnostic(`gzipped bytes: ${buttons} with buttons, ${gzipped(chat)} with typing`);
    assert.ok(buttons <= BUDGET.buttons, `${buttons} bytes with buttons`);
    assert.ok(gzipped(chat) <= BUDGET.typed, `${gzipped(chat)} bytes with typing`);
    assert.deepEqual(await chat.events("violation"), []);
  });
}

test("the base alone skips, goes back and ends", async (t) => {
  const { chat } = await served(t, asking([AREA, { ...MENU, skippable: true }]));
  const action = (name) => chat.page.getByRole("button", { name, exact: true }).click();
  await chat.pick("Bar");
  await action("Back");
  await chat.pick("Terrace");
  await action("Skip");
  assert.equal((await chat.output()).area, "Terrace");
  assert.deepEqual(wasmOf(chat), ["lean-base"]);
});

test("a summary fetches the reader before its yes is pressed", async (t) => {
  const { chat } = await served(t, asking([AREA], { confirm: true }));
  await chat.pick("Bar");
  await until(() => wasmOf(chat).includes("lean-reading"));
  await chat.pick("Yes, that's correct");
  assert.equal((await chat.output()).area, "Bar");
});

test("a question with no buttons fetches the reader before any key is pressed", async (t) => {
  const { chat } = await served(t, TABLE);
  await chat.pick("Bar");
  await until(() => wasmOf(chat).includes("lean-reading"));
  await chat.type("four of us");
  assert.equal((await chat.output()).guests, 4);
});

test("a model's result is read although nothing was typed", async (t) => {
  const flow = asking([AREA, MENU], { followUp: { mode: "smart" } });
  const { chat } = await served(t, flow, [says({ question: "Midday or evening?" })]);
  await chat.pick("Bar");
  await chat.asked("Midday or evening?");
  assert.deepEqual(wasmOf(chat), ["lean-base", "lean-reading"]);
});

test("a flow with a pattern fetches that part, in either build", async (t) => {
  const code = { name: "code", label: "Code", pattern: "[A-Z]{2}[0-9]{4}" };
  for (const [build, question] of Object.entries({
    lean: "Your code?",
    jinja: "{{ 'your' | title }} code?",
  })) {
    const { chat } = await served(t, asking([code], { question }));
    await chat.type("it is AB1234");
    assert.equal((await chat.output()).code, "AB1234");
    assert.deepEqual(wasmOf(chat), [`${build}-base`, `${build}-patterns`, `${build}-reading`]);
  }
});

test("after a reload, a button leads to a step that recalls what was typed before", async (t) => {
  const flow = asking([AREA, MENU]);
  flow.steps.push({ id: "more", type: "questioner", recall: true, fields: [GUESTS] });
  const { chat } = await served(t, flow);
  await chat.type("the terrace, for 4 guests");
  await chat.asked("Menu");
  await chat.reload();
  await chat.pick("Lunch");
  assert.equal((await chat.output()).guests, 4);
  assert.ok(wasmOf(chat).includes("lean-restoring"));
});

test("text that was typed while the reader could not be fetched is kept for a retry", async (t) => {
  const files = { [pieceOf("reading")]: (_, response) => response.writeHead(503).end() };
  const { chat } = await served(t, CHOICES, undefined, { files });
  await chat.type("the terrace");
  assert.equal((await chat.error()).code, "unavailable");
  assert.equal(await chat.part("input").inputValue(), "the terrace");
  delete chat.site.files[pieceOf("reading")];
  await chat.part("retry").click();
  await chat.asked("Menu");
  assert.deepEqual(await chat.said(), ["the terrace"]);
});

test("if the reader's file is gone, as after an upgrade, a reload goes on with the text", async (t) => {
  const files = { [pieceOf("reading")]: (_, response) => response.writeHead(404).end() };
  const { chat } = await served(t, CHOICES, undefined, { files });
  await chat.pick("Bar");
  await chat.asked("Menu");
  await chat.type("dinner");
  assert.match((await chat.error()).message, /lean-reading.*404/);
  delete chat.site.files[pieceOf("reading")];
  await chat.reload();
  await chat.part("input").press("Enter");
  const { area, menu } = await chat.output();
  assert.deepEqual([area, menu], ["Bar", "Dinner"]);
});

test("a run on the server fetches the reader only to screen a restricted answer", async (t) => {
  const { chat, llm } = await served(t, helpdesk(), [calls(ASK_DAY), calls(ASK_CITY)]);
  await chat.type("A refund");
  await chat.asked("Which day?");
  await chat.type("Monday");
  await chat.asked("Which city?");
  assert.deepEqual(wasmOf(chat), ["lean-base"]);
  await chat.type("Paris");
  await until(async () => (await chat.events("turn")).length === 4);
  assert.deepEqual(wasmOf(chat), ["lean-base", "lean-reading"]);
  assert.equal(llm.requests.length, 2);
});

test("a flow that the page then holds itself gets every part", async (t) => {
  const { chat } = await served(t, CHOICES);
  await chat.pick("Bar");
  await chat.asked("Menu");
  const flow = asking([{ name: "code", label: "Code", pattern: "[0-9]{4}" }], { question: "Your code?" });
  await chat.host.evaluate(
    (element, flow) => Object.assign(element, { flow, flowId: undefined, endpoint: undefined }),
    flow,
  );
  await chat.asked("Your code?");
  await chat.type("1234");
  assert.equal((await chat.output()).code, "1234");
  assert.deepEqual(wasmOf(chat), ["lean-base", "lean-patterns", "lean-reading", "lean-restoring"]);
});
