import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launchFirefox } from "../support/browser.mjs";
import { serve } from "../support/server.mjs";
import { AREA, asking, GUESTS } from "./flows.mjs";
import { serveSite } from "./site.mjs";
import { embedding } from "./visit.mjs";
import { record } from "./visitor.mjs";

const FLOW = asking([AREA, GUESTS], { confirm: true });
const SLOW = { timeout: 120_000 };

test("Firefox completes a conversation across a reload, under the strict policy", SLOW, async (t) => {
  await converse(t, await serveSite(t, { files: embedding({ flow: FLOW, attributes: "" }) }));
});

test("Firefox does so with a server's flow", SLOW, async (t) => {
  const site = await serveSite(t);
  const server = await serve(t, [FLOW], { flags: ["--allow-origin", site.url] });
  const properties = { endpoint: server.url, flowId: FLOW.id };
  Object.assign(site.files, embedding({ properties, attributes: "" }));
  await converse(t, site);
});

async function converse(t, site) {
  const browser = await launchFirefox();
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  // Puppeteer's own waiting evaluates text in the page, which the policy forbids.
  async function until(find, ...given) {
    for (;;) {
      const found = await page.evaluateHandle(find, ...given);
      if (await found.evaluate((value) => Boolean(value))) return found;
      await sleep(50, undefined, { signal: t.signal });
    }
  }
  const part = (...wanted) =>
    until(
      (name, text = "") => {
        const nodes = document.querySelector("askback-chat").shadowRoot?.querySelectorAll(`[part~=${name}]`);
        return [...(nodes ?? [])].find((node) => node.textContent.includes(text));
      },
      ...wanted,
    );
  const click = async (...wanted) => (await part(...wanted)).click();
  await page.evaluateOnNewDocument(record);
  await page.goto(site.url);
  await click("launcher");
  await click("suggestion", "Terrace");
  await part("assistant", "Guests");
  await page.reload();
  await click("launcher");
  await until(() => window.events.length);
  await page.keyboard.type("four\n");
  await click("suggestion", "correct");
  await until(() => window.events.some(({ type }) => type === "done"));
  const events = JSON.parse(await page.evaluate(() => JSON.stringify(window.events)));
  assert.deepEqual(
    events.map(({ type }) => type),
    ["turn", "turn", "turn", "done"],
  );
  const { area, guests, STATUS } = events.at(-1).detail;
  assert.deepEqual([area, guests, STATUS], ["Terrace", 4, 10]);
}
