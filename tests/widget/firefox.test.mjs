import assert from "node:assert/strict";
import { test } from "node:test";
import { launchFirefox } from "../support/browser.mjs";
import { AREA, asking, GUESTS } from "./flows.mjs";
import { serveSite } from "./site.mjs";
import { embedding } from "./visit.mjs";
import { record } from "./visitor.mjs";

test("Firefox completes a conversation across a reload, under the strict policy", async (t) => {
  const files = embedding({ flow: asking([AREA, GUESTS], { confirm: true }), attributes: "" });
  const site = await serveSite(t, { files });
  const browser = await launchFirefox();
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  // Polled, since Puppeteer's selectors do not notice changes inside a shadow root.
  const part = (...wanted) =>
    page.waitForFunction(
      (name, text = "") => {
        const nodes = document.querySelector("askback-chat").shadowRoot?.querySelectorAll(`[part~=${name}]`);
        return [...(nodes ?? [])].find((node) => node.textContent.includes(text));
      },
      { polling: 50 },
      ...wanted,
    );
  const click = async (...wanted) => (await part(...wanted)).asLocator().click();
  await page.evaluateOnNewDocument(record);
  await page.goto(site.url);
  await click("launcher");
  await click("suggestion", "Terrace");
  await part("assistant", "Guests");
  await page.reload();
  await click("launcher");
  await page.waitForFunction(() => window.events.length);
  await page.keyboard.type("four\n");
  await click("suggestion", "correct");
  await page.waitForFunction(() => window.events.some(({ type }) => type === "done"));
  const events = JSON.parse(await page.evaluate(() => JSON.stringify(window.events)));
  assert.deepEqual(
    events.map(({ type }) => type),
    ["turn", "turn", "turn", "done"],
  );
  const { area, guests, STATUS } = events.at(-1).detail;
  assert.deepEqual([area, guests, STATUS], ["Terrace", 4, 10]);
});
