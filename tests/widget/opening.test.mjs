// The first question, while the wasm is still on its way.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { ASK_CITY, ASK_DAY, helpdesk } from "../server/support/flows.mjs";
import { calls } from "../support/mocks.mjs";
import { serve, until } from "../support/server.mjs";
import { AREA, asking, EXTRAS, GUESTS, MENU, TABLE } from "./flows.mjs";
import { served } from "./served.mjs";
import { open, PHONE } from "./visit.mjs";

const BASE = "/dist/lean.wasm";
const WASM = readFileSync(`.${BASE}`);
/** Notes every text that the flow was ever shown to say. */
const WATCH = `window.shown = new Set();
  new MutationObserver(() => {
    for (const node of chat.shadowRoot.querySelectorAll("[part~=assistant]")) shown.add(node.textContent);
  }).observe(chat.shadowRoot, { childList: true, subtree: true });`;

/** A served flow whose wasm is held back until `release(status)`. */
async function slowly(t, flow, replies, options) {
  const waiting = [];
  const files = { [BASE]: (_, response) => waiting.push(response) };
  const opened = await served(t, flow, replies, { files, script: WATCH, ...options });
  const release = async (status = 200) => (await until(() => waiting.shift())).writeHead(status).end(WASM);
  const shown = () => opened.chat.page.evaluate(() => [...window.shown]);
  return { ...opened, waiting, release, shown };
}

test("a button pressed before the wasm arrives is kept, also through a failed download", async (t) => {
  const { chat, release } = await slowly(t, TABLE);
  await chat.pick("Bar");
  await chat.part("typing").waitFor();
  assert.deepEqual(await chat.said(), ["Bar"]);
  await release(503);
  await release(503);
  await chat.part("retry").click();
  await release();
  await chat.asked("Guests");
  assert.deepEqual(await chat.said(), ["Bar"]);
  assert.deepEqual(
    (await chat.events("turn")).map(({ values }) => values),
    [{}, { area: "Bar" }],
  );
});

test("a chat on the server loads the wasm only to screen an answer to a restricted question", async (t) => {
  const { chat, llm, posts, release, waiting } = await slowly(t, helpdesk(), [
    calls(ASK_DAY),
    calls(ASK_CITY),
  ]);
  await chat.type("A refund");
  await chat.asked("Which day?");
  assert.deepEqual(waiting, []);
  await chat.type("Monday");
  await chat.asked("Which city?");
  const before = posts.length;
  await chat.type("Rome");
  await release();
  await chat.asked("Oslo, Bergen");
  assert.deepEqual([posts.length, llm.requests.length], [before, 2]);
});

test("without the wasm, the server screens that answer", async (t) => {
  const { chat, release } = await slowly(t, helpdesk(), [calls(ASK_CITY)]);
  await chat.type("A refund");
  await chat.asked("Which city?");
  await chat.type("Rome");
  await release(404);
  await chat.asked("Oslo, Bergen");
  assert.deepEqual(await chat.events("error"), []);
});

test("the core takes over without disturbing a visitor who is choosing", async (t) => {
  const { chat, release } = await slowly(t, asking([EXTRAS]));
  await chat.pick("Cake");
  await release();
  await chat.page.waitForFunction(() => window.events.length);
  assert.equal(await chat.part("suggestion").count(), 3);
  await chat.part("submit").click();
  assert.deepEqual((await chat.output()).extras, ["Cake"]);
});

test("inputs, known values and a stored conversation never let another question show", async (t) => {
  const step = { question: "Hello {{ name }}", inputs: { name: { ref: "inputs.name" } } };
  const flow = { ...asking([AREA, MENU, GUESTS], step), inputs: { name: { default: "you" } } };
  const prepare = () => ({ inputs: { name: "Sam" }, values: { area: "Bar" } });
  const { chat, release, shown } = await slowly(t, flow, undefined, { prepare });
  await chat.asked("Hello Sam");
  assert.deepEqual(await chat.part("suggestion").allInnerTexts(), ["Lunch", "Dinner"]);
  await chat.pick("Lunch");
  await release();
  await chat.asked("Guests");
  const log = await chat.part("assistant").allTextContents();
  assert.deepEqual(await shown(), log);

  await Promise.all([chat.page.waitForResponse(/opening/), chat.page.reload()]);
  await chat.part("typing").waitFor();
  assert.equal(await chat.part("suggestion").count(), 0);
  await release();
  await chat.type("4");
  assert.equal((await chat.output()).menu, "Lunch");
});

test("an answer to a first question that the core words otherwise is not taken, and not lost", async (t) => {
  const { chat, release } = await slowly(t, TABLE, undefined, { attributes: "" });
  await chat.page.route(/opening/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace("First", "Older") });
  });
  await chat.part("launcher").click();
  await chat.type("Bar");
  await release();
  await chat.asked("First question");
  assert.deepEqual(await chat.part("message").allInnerTexts(), ["First question?"]);
  assert.equal(await chat.part("input").inputValue(), "Bar");
});

for (const gesture of ["hover", "focus"]) {
  test(`a ${gesture} on the launcher begins the downloads, and starts nothing`, async (t) => {
    const { chat, posts, release, waiting } = await slowly(t, TABLE, [], { attributes: "" });
    await chat.part("launcher")[gesture]();
    await release();
    assert.equal(await chat.page.evaluate(() => sessionStorage.length), 0);
    assert.deepEqual(posts, []);
    await chat.part("launcher").click();
    await chat.page.waitForFunction(() => window.events.length);
    assert.deepEqual(waiting, []);
  });
}

test("askback sends the widget's files in Brotli, and those with a hash for good", async (t) => {
  const server = await serve(t, [TABLE], { flags: ["--static", resolve("site")] });
  const { page } = await open(t, `${server.url}/icon.svg`);
  const sent = {};
  page.on("response", (response) => {
    const name = /askback\/([a-z]+)/.exec(response.url())?.[1];
    const { "content-encoding": encoding, "cache-control": caching } = response.headers();
    if (name) sent[name] = [encoding, caching.includes("immutable")];
  });
  await page.goto(server.url);
  await page.evaluate(() => Object.assign(document.querySelector("askback-chat"), { flowId: "sample" }));
  await page.waitForFunction(() => window.events.some(({ type }) => type === "turn"));
  assert.deepEqual(
    [sent.widget, sent.panel, sent.lean],
    [
      ["br", false],
      ["br", true],
      ["br", true],
    ],
  );
});

test("a flow's own page hands over from its HTML, with the query's inputs and no request for the opening", async (t) => {
  const step = { question: "Hello {{ name }}", inputs: { name: { ref: "inputs.name" } } };
  const flow = {
    ...asking([AREA, GUESTS], step),
    name: "Book a table",
    inputs: { name: { default: "you" } },
  };
  const server = await serve(t, [flow]);
  const chat = await open(t, `${server.url}/f/sample?name=https://example.org`, PHONE);
  await chat.pick("Bar");
  await chat.asked("Guests");
  assert.equal(await chat.part("assistant").first().innerText(), "Hello https://example.org");
  assert.equal(await chat.page.locator("div.first").isVisible(), false);
  assert.equal(await chat.part("log").getByRole("link").count(), 0);
  assert.match(await chat.part("header").innerText(), /Book a table/);
  assert.deepEqual(await chat.part("panel").boundingBox(), { x: 0, y: 0, ...PHONE.viewport });
  const requests = await chat.page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => name),
  );
  assert.deepEqual(
    [requests.filter((name) => name.includes("/opening")), await chat.events("violation")],
    [[], []],
  );
});
