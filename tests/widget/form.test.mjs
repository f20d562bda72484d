// What the widget makes of a flow's keys: actions, kinds of entry, languages, links and endings.
import assert from "node:assert/strict";
import { test } from "node:test";
import { AREA, asking, GUESTS, MENU, NOTE } from "./flows.mjs";
import { served } from "./served.mjs";
import { assertAccessible, PHONE, visit } from "./visit.mjs";

const IBAN = "GB82 WEST 1234 5698 7654 32";
const stored = (chat) => chat.page.evaluate(() => JSON.stringify(sessionStorage));

test("Skip, Back and a person are offered where they are open", async (t) => {
  const flow = {
    ...asking([AREA, { ...MENU, skippable: true }, GUESTS]),
    handoff: { text: "Call the desk." },
  };
  const chat = await visit(t, { flow });
  const offered = () => chat.part("action").filter({ visible: true }).allInnerTexts();
  await chat.asked("First question");
  assert.deepEqual(await offered(), ["Talk to a person"]);
  await chat.pick("Bar");
  await chat.asked("Menu");
  assert.deepEqual(await offered(), ["Back", "Skip", "Talk to a person"]);
  await assertAccessible(chat);
  await chat.part("back").click();
  await chat.pick("Inside");
  await chat.part("skip").press("Enter");
  await chat.asked("Guests");
  assert.ok(await chat.part("input").evaluate((box) => box.matches(":focus")));
  await chat.part("handoff").click();
  await chat.asked("Call the desk.");
  const { area, menu } = await chat.output();
  assert.deepEqual([area, menu, await offered()], ["Inside", null, []]);
  assert.equal(await chat.part("ending").locator("p").innerText(), "Conversation ended");
});

test("a sensitive answer is masked in the box, the log and the summary, and is no draft", async (t) => {
  const iban = { name: "iban", label: "IBAN", format: "iban", sensitive: true };
  const chat = await visit(t, { flow: asking([AREA, iban], { confirm: true }) });
  await chat.pick("Bar");
  await chat.page.locator("[part=input][type=password]:focus").fill(IBAN);
  await assertAccessible(chat);
  await chat.page.getByRole("button", { name: "Show what I type" }).click();
  assert.equal(await chat.part("input").getAttribute("type"), "text");
  await chat.part("back").click();
  await chat.page.locator("textarea").waitFor();
  assert.equal(await chat.part("input").inputValue(), "");
  assert.doesNotMatch(await stored(chat), /WEST/);

  await chat.pick("Inside");
  await chat.page.locator("[type=password]").waitFor();
  await chat.type(IBAN);
  await chat.page.getByRole("button", { name: "Change IBAN" }).click();
  assert.equal(await chat.part("summary").locator("[type=password]").inputValue(), "");
  assert.doesNotMatch(await chat.part("panel").innerText(), /WEST/);
  await chat.pick("Yes, that's correct");
  assert.equal((await chat.output()).iban, IBAN.replaceAll(" ", ""));
});

test("a verbatim field has a text area, where a phone's Enter breaks the line", async (t) => {
  const chat = await visit(t, { flow: asking([{ ...NOTE, verbatim: true }]), device: PHONE });
  await chat.type("Dear desk,");
  assert.ok((await chat.part("input").boundingBox()).height > 90);
  await chat.part("input").pressSequentially("it leaks.");
  await chat.part("send").tap();
  assert.equal((await chat.output()).note, "Dear desk,\nit leaks.");
});

test("a reply that is too long for its field comes back to be shortened", async (t) => {
  const chat = await visit(t, { flow: asking([{ ...NOTE, verbatim: true, maxLength: 12 }]) });
  await chat.type("The tap leaks a lot");
  await chat.asked("at most 12");
  assert.equal(await chat.part("input").inputValue(), "The tap leaks a lot");
  assert.ok(await chat.page.getByText("19/12").isVisible());
});

test("a question asked back is answered with a button", async (t) => {
  const chat = await visit(t, { flow: asking([{ name: "time", label: "Time", type: "time" }]) });
  await chat.type("at 7");
  await chat.part("suggestion").last().click();
  assert.equal((await chat.output()).time, "19:00:00");
});

test("a choice's note stands beside its label, and is not part of the answer", async (t) => {
  const rooms = [
    { id: 1, name: "Double", price: 90 },
    { id: 2, name: "Suite", price: 240 },
  ];
  const choices = { ref: "inputs.rooms", value: "id", label: "{{ name }}", note: "€{{ price }}" };
  const flow = {
    ...asking([{ name: "room", label: "Room", type: "integer", enum: choices }]),
    inputs: { rooms: {} },
  };
  const chat = await visit(t, { flow, properties: { inputs: { rooms } } });
  await chat.pick("Suite €240");
  assert.equal((await chat.output()).room, 2);
  assert.deepEqual(await chat.said(), ["Suite"]);
});

test("a boolean that must be true is offered as a yes", async (t) => {
  const chat = await visit(t, {
    flow: asking([{ name: "agreed", label: "Terms", type: "boolean", enum: [true] }]),
  });
  await chat.pick("Yes");
  assert.equal((await chat.output()).agreed, true);
});

test("the flow and the interface follow locale, or else the page's language", async (t) => {
  const question = { en: "Where?", fr: "Où donc ?", zh: "在哪里？" };
  const flow = { ...asking([AREA], { question }), locale: undefined, locales: ["fr", "en", "zh"] };
  const { chat } = await served(t, flow);
  for (const [locale, text, send] of [
    [undefined, "Where?", "Send"],
    ["zh-TW", "在哪里？", "发送"],
    ["de", "Où donc\u00a0?", "Envoyer"],
  ]) {
    await chat.host.evaluate((host, locale) => Object.assign(host, { locale }), locale);
    await chat.asked(text);
    await chat.page.waitForFunction(
      (start) => window.events.at(-1)?.detail.messages[0][0] === start,
      text[0],
    );
    assert.deepEqual(await chat.part("message").allTextContents(), [text]);
    assert.equal(await chat.part("send").getAttribute("aria-label"), send);
  }
});

test("an owner's links can be clicked, also after a reload, and a visitor's cannot", async (t) => {
  const text = "Noted: {{ note }}. See [the terms](https://example.org/terms).";
  const flow = asking([{ ...NOTE, verbatim: true }]);
  flow.steps.push({ id: "end", type: "end", text, inputs: { note: { ref: "ask.note" } } });
  const chat = await visit(t, { flow });
  await chat.type("[win](https://example.net) https://example.net");
  await chat.output();
  await chat.reload();
  const links = await chat
    .part("log")
    .getByRole("link")
    .evaluateAll((all) => all.map((a) => [a.text, a.href]));
  assert.deepEqual(links, [["the terms", "https://example.org/terms"]]);
});

test("only a completed flow ends with a tick, and the event names the conversation", async (t) => {
  const script = `chat.addEventListener("askback-done", (event) => { window.named = event.conversationId; });`;
  const chat = await visit(t, { script });
  for (const [outcome, mark, ticks] of [
    ["completed", "All done", 1],
    ["incomplete", "Not completed", 0],
    ["failed", "This could not be finished", 0],
  ]) {
    const flow = { id: outcome, steps: [{ id: "end", type: "end", text: "Bye", outcome }] };
    await chat.host.evaluate((host, flow) => Object.assign(host, { flow }), flow);
    await chat.part("ending").getByText(mark).waitFor();
    assert.equal(await chat.part("ending").locator("svg").count(), ticks);
  }
  assert.match(await chat.page.evaluate(() => window.named), /^[0-9a-f]{32}$/);
});
