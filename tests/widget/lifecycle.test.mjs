import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { AREA, asking, GUESTS, MENU, NOTE, TABLE } from "./flows.mjs";
import { PHONE, visit } from "./visit.mjs";

const stored = (page) =>
  page.evaluate(() => ({ session: sessionStorage.length, local: localStorage.length }));

async function halfway(t, options) {
  const chat = await visit(t, { flow: TABLE, ...options });
  await chat.pick("Bar");
  await chat.asked("Guests");
  return chat;
}

test("a reload restores the transcript, the open question and the draft", async (t) => {
  const chat = await halfway(t);
  const log = await chat.part("message").allInnerTexts();
  await chat.part("input").fill("thr");
  await chat.reload();
  assert.deepEqual(await chat.part("message").allInnerTexts(), log);
  assert.equal(await chat.part("input").inputValue(), "thr");
  await chat.type("three");
  assert.equal((await chat.output()).area, "Bar");
});

test("a finished conversation is shown after a reload, and not reported twice", async (t) => {
  const chat = await halfway(t);
  await chat.type("3");
  await chat.output();
  await chat.reload();
  await chat.part("ending").waitFor();
  assert.deepEqual(await chat.events("done"), []);
});

for (const [attributes, kept, reloaded, otherTab] of [
  ["inline", { session: 1, local: 0 }, ["Bar"], []],
  ['inline persist="local"', { session: 0, local: 1 }, ["Bar"], ["Bar"]],
  ['inline persist="none"', { session: 0, local: 0 }, [], []],
]) {
  test(`[${attributes}] keeps the conversation where it says`, async (t) => {
    const chat = await halfway(t, { attributes });
    assert.deepEqual(await stored(chat.page), kept);
    await chat.reload();
    assert.deepEqual(await chat.said(), reloaded);
    const other = await chat.inNewTab();
    await other.part("assistant").first().waitFor();
    assert.deepEqual(await other.said(), otherTab);
  });
}

test("changing persist moves the conversation", async (t) => {
  const chat = await halfway(t, { attributes: 'inline persist="none"' });
  await chat.host.evaluate((host) => host.setAttribute("persist", "local"));
  assert.deepEqual(await stored(chat.page), { session: 0, local: 1 });
  await chat.host.evaluate((host) => host.setAttribute("persist", "none"));
  assert.deepEqual(await stored(chat.page), { session: 0, local: 0 });
});

test("nothing is stored until it is opened, and closing loses nothing", async (t) => {
  const chat = await visit(t, { flow: TABLE, attributes: "" });
  await chat.part("launcher").waitFor();
  assert.deepEqual(await stored(chat.page), { session: 0, local: 0 });
  await chat.host.evaluate((host) => host.open());
  await chat.pick("Bar");
  await chat.host.evaluate((host) => host.close());
  await chat.part("panel").waitFor({ state: "hidden" });
  await chat.part("launcher").click();
  await chat.asked("Guests");
});

test("blocked storage falls back to memory", async (t) => {
  const script = `Object.defineProperty(window, "sessionStorage", { get() { throw new DOMException("", "SecurityError"); } });`;
  const chat = await halfway(t, { script });
  await chat.host.evaluate((host) => host.replaceWith(Object.assign(host.cloneNode(), { flow: host.flow })));
  await chat.type("3");
  assert.equal((await chat.output()).area, "Bar");
});

for (const junk of ["{", "null", '{"messages":7}', '{"messages":[null]}']) {
  test(`storage that holds ${junk} starts afresh`, async (t) => {
    const chat = await halfway(t);
    await chat.page.evaluate((text) => sessionStorage.setItem(sessionStorage.key(0), text), junk);
    await chat.reload();
    assert.deepEqual(await chat.part("message").allInnerTexts(), ["First question?"]);
  });
}

test("moving the element, or setting its properties again, resets nothing", async (t) => {
  const chat = await halfway(t, {
    attributes: 'inline persist="none"',
    properties: { values: {}, inputs: {} },
  });
  await chat.part("input").fill("3");
  await chat.host.evaluate(async (host) => {
    host.remove();
    await new Promise((resolve) => setTimeout(resolve));
    document.body.prepend(host);
    Object.assign(host, {
      flow: structuredClone(host.flow),
      inputs: {},
      values: { guests: 9 },
      inline: true,
    });
  });
  await chat.part("send").click();
  assert.deepEqual(await chat.output(), { area: "Bar", guests: 3, STATUS: 0, USER_RESPONSE: "3" });
  assert.equal((await chat.events("turn")).length, 3);
});

test("a full-screen panel that is moved stays open and modal", async (t) => {
  const chat = await halfway(t, { attributes: "", device: PHONE, script: "chat.open();" });
  await chat.host.evaluate((host) => document.body.prepend(host));
  await chat.page.locator("dialog:modal").waitFor();
  await chat.type("3");
  assert.equal((await chat.output()).area, "Bar");
});

test("another flow starts another conversation", async (t) => {
  const chat = await halfway(t);
  await chat.host.evaluate((host, flow) => Object.assign(host, { flow }), asking([MENU]));
  await chat.pick("Dinner");
  assert.equal((await chat.output()).menu, "Dinner");
  assert.deepEqual(await chat.said(), ["Dinner"]);
});

test("a draft stays with its own flow", async (t) => {
  const chat = await halfway(t);
  await chat.part("input").fill("thr");
  await chat.host.evaluate((host, flow) => Object.assign(host, { flow }), { ...asking([MENU]), id: "other" });
  await chat.page.getByRole("button", { name: "Dinner" }).waitFor();
  assert.equal(await chat.part("input").inputValue(), "");
});

test("a conversation that version 0.1.0 stored goes on, with its draft", async (t) => {
  const kept = readFileSync("tests/widget/storage-1.json", "utf8");
  const script = `for (const [key, value] of Object.entries(${kept})) sessionStorage.setItem(key, value);`;
  const chat = await visit(t, { flow: TABLE, script, lateScript: true });
  await chat.asked("Guests");
  await chat.page.waitForFunction(() => window.events.length);
  await chat.part("send").click();
  assert.deepEqual(await chat.output(), { area: "Bar", guests: 3, STATUS: 0, USER_RESPONSE: "three" });
  assert.deepEqual(await chat.said(), ["Bar", "three"]);
});

test("inputs and values that come before the first answer are used", async (t) => {
  const step = { question: "Hello {{ name }}", inputs: { name: { ref: "inputs.name" } } };
  const chat = await visit(t, {
    flow: { ...asking([AREA, GUESTS], step), inputs: { name: { default: "you" } } },
  });
  await chat.asked("Hello you");
  await chat.host.evaluate((host) =>
    Object.assign(host, { inputs: { name: "guest" }, values: { guests: 6 } }),
  );
  await chat.asked("Hello guest");
  await chat.pick("Bar");
  assert.equal((await chat.output()).guests, 6);
});

test("the latest transport is the one that is called", async (t) => {
  const script = `chat.transport = async () => ({ values: {} });`;
  const chat = await halfway(t, { flow: asking([AREA, GUESTS, NOTE], { mode: "speed" }), script });
  await chat.host.evaluate((host) => {
    host.transport = async ({ reply }) => ({ values: { note: reply, guests: 2 } });
  });
  await chat.type("2 of us, one in a wheelchair");
  assert.equal((await chat.output()).note, "2 of us, one in a wheelchair");
});

test("reset() forgets a stored conversation, also before the widget is opened", async (t) => {
  const chat = await halfway(t, { attributes: "", script: `if (!sessionStorage.length) chat.open();` });
  await chat.page.reload();
  await chat.host.evaluate((host) => host.reset());
  await chat.page.waitForFunction(() => sessionStorage.length === 0);
  await chat.part("launcher").click();
  await chat.asked("First question");
  assert.deepEqual(await chat.said(), []);
});

test("connect supplies the chat, and reset() calls it again", async (t) => {
  const script = `const { createConversation } = await import("/dist/index.js");
    chat.connect = async (options) => {
      const first = await createConversation(options);
      if (!window.area) return first;
      await first.start();
      await first.reply(window.area);
      return createConversation({ ...options, snapshot: first.snapshot() });
    };
    window.connected = true;`;
  const chat = await visit(t, { flow: TABLE, script });
  await chat.page.waitForFunction(() => window.connected);
  await chat.host.evaluate((host) => {
    window.area = "Terrace";
    host.reset();
  });
  await chat.asked("Guests");
  assert.deepEqual(await chat.said(), ["Terrace"]);
});

test("properties set before the script ran are taken", async (t) => {
  const chat = await visit(t, { flow: TABLE, lateScript: true });
  await chat.asked("First question");
  await chat.host.evaluate((host, flow) => Object.assign(host, { flow }), asking([MENU]));
  await chat.pick("Lunch");
});

test("on a phone it fills the visual viewport, with a 16 px input", async (t) => {
  const chat = await visit(t, { flow: TABLE, attributes: "", device: PHONE });
  await chat.part("launcher").tap();
  await chat.asked("First question");
  assert.deepEqual(await chat.part("panel").boundingBox(), { x: 0, y: 0, ...PHONE.viewport });
  assert.equal(await chat.style("input", "fontSize"), "16px");
  // What a keyboard does: the visual viewport shrinks and slides, and the layout viewport stays.
  await chat.page.evaluate(() => {
    Object.defineProperties(visualViewport, { height: { value: 400 }, offsetTop: { value: 30 } });
    visualViewport.dispatchEvent(new Event("resize"));
  });
  assert.deepEqual(await chat.part("panel").boundingBox(), {
    x: 0,
    y: 30,
    width: PHONE.viewport.width,
    height: 400,
  });
  await chat.part("close").tap();
  await chat.part("panel").waitFor({ state: "hidden" });
});
