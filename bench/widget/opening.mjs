// `npm run bench:opening`: from a click on the launcher to the first question, and to the next one after an instant
// answer. The network is a slow phone's, and askback serves the files.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.mjs";
import { launchChromium } from "../../tests/support/browser.mjs";
import { folderOf, serve } from "../../tests/support/server.mjs";

const ROUNDS = 5;
/** 150 ms of latency, 1.6 Mbit/s down and 750 kbit/s up. */
const NETWORK = { offline: false, latency: 150, downloadThroughput: 200_000, uploadThroughput: 94_000 };
const CASES = [
  {
    id: "plain",
    question: "Where would you sit, {{ name }}?",
    most: { questionMs: 600, answerMs: 1700, kB: 190 },
  },
  {
    id: "jinja",
    question: "Where would you sit{% if name %}, {{ name | upper }}{% endif %}?",
    most: { questionMs: 600, answerMs: 2900, kB: 390 },
  },
];

/** @typedef {Record<keyof (typeof CASES)[number]["most"], number>} Figures */

/** @param {{ id: string, question: string }} example */
const flowOf = ({ id, question }) => ({
  id,
  steps: [
    {
      id: "table",
      type: "questioner",
      inputs: { name: { value: "Sam" } },
      question,
      fields: [
        { name: "area", label: "area", enum: ["Inside", "Terrace"] },
        { name: "guests", label: "guests", type: "integer" },
      ],
    },
  ],
});

/**
 * Runs in the page. It clicks by script, so that no hover gives the downloads a head start.
 * @returns {Promise<Figures>}
 */
async function timeVisit() {
  const widget = /** @type {ShadowRoot} */ (document.querySelector("askback-chat")?.shadowRoot);
  /**
   * @param {string} selector
   * @returns {Promise<HTMLElement>}
   */
  const appearing = (selector) =>
    new Promise((resolve) => {
      new MutationObserver(() => {
        const found = widget.querySelector(selector);
        if (found instanceof HTMLElement) resolve(found);
      }).observe(widget, { childList: true, subtree: true });
    });
  const began = performance.now();
  widget.querySelector("button")?.click();
  const choice = await appearing('[part~="suggestion"]');
  const questionMs = performance.now() - began;
  choice.click();
  await appearing('[part~="user"] ~ [part~="assistant"]');
  const answerMs = performance.now() - began;
  const files = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
  return { questionMs, answerMs, kB: files.reduce((sum, file) => sum + file.encodedBodySize, 0) / 1000 };
}

/**
 * One visit, with an empty cache.
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 */
async function visit(browser, url) {
  const page = await browser.newPage();
  await page.goto(url);
  await page.locator('[part~="launcher"]').waitFor();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", NETWORK);
  const figures = await page.evaluate(timeVisit);
  await page.context().close();
  return figures;
}

/** @type {(() => unknown)[]} */
const cleanups = [];
const scope = { after: (/** @type {() => unknown} */ cleanup) => cleanups.unshift(cleanup) };
try {
  const site = folderOf(scope);
  cpSync(join(root, "dist"), site, { recursive: true });
  const server = await serve(scope, CASES.map(flowOf), { flags: ["--static", site] });
  const browser = await launchChromium();
  scope.after(() => browser.close());
  for (const { id, most } of CASES) {
    const page = `<!doctype html><script type="module" src="widget.js"></script>
      <askback-chat endpoint="/" flow-id="${id}"></askback-chat>`;
    writeFileSync(join(site, `${id}.html`), page);
    /** @type {Figures[]} */
    const visits = [];
    while (visits.length < ROUNDS) visits.push(await visit(browser, `${server.url}/${id}.html`));
    const names = /** @type {(keyof Figures)[]} */ (Object.keys(most));
    const rows = names.map((name) => {
      const sorted = visits.map((figures) => Math.round(figures[name])).sort((a, b) => a - b);
      return { flow: id, name, median: sorted[ROUNDS >> 1] ?? 0, worst: sorted.at(-1), target: most[name] };
    });
    console.table(rows);
    if (rows.some(({ median, target }) => median > target)) process.exitCode = 1;
  }
} finally {
  for (const cleanup of cleanups) await cleanup();
}
