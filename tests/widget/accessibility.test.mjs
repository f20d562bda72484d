import assert from "node:assert/strict";
import { test } from "node:test";
import { AREA, asking, DAY, EXTRAS, MENU, NOTE, SEAT, TABLE } from "./flows.mjs";
import { assertAccessible, PHONE, visit } from "./visit.mjs";

const focused = ({ host }) =>
  host.evaluate(
    ({ shadowRoot: { activeElement: node } }) => node && `${node.part} ${node.textContent}`.trim(),
  );

for (const [name, device] of Object.entries({
  "a light desktop": { colorScheme: "light" },
  "a dark phone": { ...PHONE, colorScheme: "dark" },
})) {
  test(`axe-core finds nothing in any state, on ${name}`, async (t) => {
    const chat = await visit(t, {
      flow: asking([AREA, EXTRAS, SEAT, DAY], { confirm: true }),
      attributes: "",
      content: '<span slot="notice">We keep nothing.</span>',
      script: `chat.transport = () => Promise.reject(Object.assign(new Error("away"), { retryable: true }));`,
      device,
    });
    for (const [act, next] of [
      [() => {}, "launcher"],
      [() => chat.part("launcher").click(), "suggestion"],
      [() => chat.type("not sure, what do you think?"), "error"],
      [() => chat.pick("Bar").then(() => chat.pick("Cake")), "submit"],
      [() => chat.part("submit").click(), "filter"],
      [() => chat.pick("Siège 100"), "picker"],
      [() => chat.type("2031-05-06"), "summary"],
      [() => chat.part("change").last().click(), "picker"],
      [() => chat.pick("Yes, that's correct"), "ending"],
    ]) {
      await act();
      await chat.part(next).last().waitFor();
      await assertAccessible(chat);
    }
  });
}

test("the keyboard alone opens, answers and closes", async (t) => {
  const chat = await visit(t, { flow: asking([AREA, MENU]), attributes: "" });
  const press = async (...keys) => {
    for (const key of keys) await chat.page.keyboard.press(key);
  };
  await chat.part("launcher").waitFor();
  await press("Tab", "Enter");
  await chat.asked("First question");
  assert.equal(await focused(chat), "input");
  await press("Shift+Tab", "Enter", "Enter");
  await chat.asked("Menu");
  assert.equal(await focused(chat), "suggestion Bar");
  await press("Tab", "Space");
  assert.deepEqual(await chat.said(), ["Bar", "Lunch"]);
  await press("Escape");
  await chat.part("panel").waitFor({ state: "hidden" });
  assert.equal(await focused(chat), "launcher");
  assert.equal(await chat.part("launcher").getAttribute("aria-expanded"), "false");
});

test("each message is announced once, with its options", async (t) => {
  const script = `window.heard = [];
    new MutationObserver((changes) => {
      for (const { target, addedNodes } of changes) {
        const region = target.closest?.("[aria-live], [role=log], [role=status], [role=alert]");
        if (region && region.ariaLive !== "off") heard.push(...[...addedNodes].map((node) => node.textContent));
      }
    }).observe(chat.shadowRoot, { childList: true, subtree: true });`;
  const chat = await visit(t, { flow: asking([AREA, MENU]), script });
  const heard = () => chat.page.evaluate(() => window.heard);
  await chat.pick("Bar");
  await chat.asked("Menu");
  const second = `${await chat.part("assistant").last().innerText()}\nOptions: Lunch, Dinner`;
  assert.deepEqual(await heard(), ["First question?\nOptions: Inside, Terrace, Bar", second]);
  await chat.page.locator("[aria-live=polite]:empty").waitFor({ state: "attached" });
  await chat.reload();
  assert.deepEqual(await heard(), [second]);
});

test("an arriving message never moves the focus", async (t) => {
  const script = `chat.transport = () => new Promise((resolve) => { window.finish = resolve; });`;
  const chat = await visit(t, {
    flow: asking([NOTE, AREA], { mode: "speed" }),
    script,
    after: '<input aria-label="Search">',
  });
  await chat.asked("First question");
  assert.equal(await focused(chat), null);
  await chat.type("a birthday");
  await chat.page.getByLabel("Search").focus();
  await chat.page.evaluate(() => window.finish({ values: { note: "a birthday" } }));
  await chat.asked("Area");
  assert.equal(await chat.page.evaluate(() => document.activeElement.ariaLabel), "Search");
});

test("spent choices are marked, and answer nothing", async (t) => {
  const chat = await visit(t, { flow: asking([AREA, MENU]) });
  await chat.pick("Bar");
  await chat.asked("Menu");
  const marks = await chat
    .part("suggestion")
    .evaluateAll((buttons) => buttons.map((button) => button.ariaDisabled));
  assert.deepEqual(marks, ["true", "true", "true", null, null]);
  await chat.part("suggestion").first().dispatchEvent("click");
  await chat.pick("Lunch");
  assert.equal((await chat.output()).area, "Bar");
});

test("nothing moves for a visitor who asks for reduced motion", async (t) => {
  const chat = await visit(t, { flow: TABLE });
  await chat.asked("First question");
  const moving = () =>
    chat.host.evaluate(({ shadowRoot }) =>
      [...shadowRoot.querySelectorAll("*")]
        .flatMap((node) => [getComputedStyle(node), getComputedStyle(node, "::before")])
        .some(
          ({ animationName, transitionDuration }) => animationName !== "none" || transitionDuration !== "0s",
        ),
    );
  assert.equal(await moving(), false);
  await chat.page.emulateMedia({ reducedMotion: "no-preference" });
  assert.equal(await moving(), true);
});

test("at 320 px, a long word causes no sideways scrolling", async (t) => {
  const long = "w".repeat(120);
  const flow = asking([{ name: "a", label: long, enum: [long, "b"] }], { question: long, confirm: true });
  const chat = await visit(t, { flow, device: { ...PHONE, viewport: { width: 320, height: 560 } } });
  await chat.pick(long);
  await chat.part("summary").waitFor();
  assert.equal(await chat.part("log").evaluate((log) => log.scrollWidth - log.clientWidth), 0);
  assert.equal(await chat.page.evaluate(() => document.documentElement.scrollWidth), 320);
});
