// A page that embeds the widget, under the strictest policy that the widget promises to run under.
import assert from "node:assert/strict";
import { after } from "node:test";
import axe from "axe-core";
import { launchChromium } from "../support/browser.mjs";
import { serveSite } from "./site.mjs";
import { visitor } from "./visitor.mjs";

export const PHONE = { viewport: { width: 390, height: 740 }, isMobile: true, hasTouch: true };
export const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; " +
  "connect-src 'self' http://127.0.0.1:*; require-trusted-types-for 'script'; trusted-types 'none'";

let browser;
after(async () => (await browser)?.close());

/** Opens `url` in a fresh profile. An uncaught error in the page fails the test. */
export async function open(t, url, device) {
  browser ??= launchChromium();
  const context = await (await browser).newContext({ reducedMotion: "reduce", ...device });
  const uncaught = [];
  context.on("weberror", (event) => uncaught.push(event.error().stack));
  t.after(async () => {
    await context.close();
    assert.deepEqual(uncaught, []);
  });
  return visitor(await context.newPage(), url);
}

/** The files of a page with one widget. `script` runs with the element as `chat`, before it starts. */
export function embedding({ flow, properties, attributes = "inline", content = "", after = "", ...rest }) {
  const { script = "", css = "", policy = POLICY, lateScript } = rest;
  const load = lateScript ? ["", 'await import("/dist/widget.js");'] : ['import "/dist/widget.js";', ""];
  return {
    "/index.html": {
      headers: { "content-security-policy": policy },
      body: `<!doctype html><html lang="en"><title>Site</title><link rel="stylesheet" href="/site.css">
        <meta name="viewport" content="width=device-width"><script type="module" src="/site.js"></script>
        <main><h1>Site</h1><askback-chat ${attributes}>${content}</askback-chat>${after}</main>`,
    },
    "/site.css": css,
    "/site.js": `${load[0]} const chat = document.querySelector("askback-chat");
      Object.assign(chat, ${JSON.stringify({ flow, ...properties })}); ${script}\n${load[1]}`,
  };
}

/** Serves such a page, with `files` in place of the built ones, and opens it. */
export async function visit(t, { site, files, device, ...options }) {
  site ??= await serveSite(t);
  Object.assign(site.files, embedding(options), files);
  const redeploy = (changes) => Object.assign(site.files, embedding({ ...options, ...changes }));
  return { ...(await open(t, site.url, device)), site, redeploy };
}

/** Runs axe-core on the page as it is now. */
export async function assertAccessible({ page }) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run({ rules: { "target-size": { enabled: true } } }),
  );
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`),
    [],
  );
}
