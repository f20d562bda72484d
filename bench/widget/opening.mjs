// `npm run bench:opening`: from a click on the launcher to the first question, and the wait for an answer that is
// typed at a human pace. The network is a slow phone's, and askback serves the files.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.mjs";
import { launchChromium } from "../../tests/support/browser.mjs";
import { folderOf, serve } from "../../tests/support/server.mjs";

const ROUNDS = 5;
/** 150 ms of latency, 1.6 Mbit/s down and 750 kbit/s up. */
const NETWORK = { offline: false, latency: 150, downloadThroughput: 200_000, uploadThroughput: 94_000 };
const JINJA = "Where would you sit{% if name %}, {{ name | upper }}{% endif %}?";
/** The answer is sent `sentAtMs` after the click, or as soon as the question shows if that is later. */
const CASES = [
  { flow: flowOf("plain"), sentAtMs: 2500, most: { questionMs: 600, waitMs: 200 } },
  { flow: flowOf("jinja", JINJA), sentAtMs: 3500, most: { questionMs: 600, waitMs: 200 } },
  { flow: onServer(flowOf("server")), sentAtMs: 0, most: { questionMs: 600, waitMs: 600 } },
];

/** @typedef {{ questionMs: number, waitMs: number, kB: number }} Figures */

/** @param {string} id */
function flowOf(id, question = "Where would you sit, {{ name }}?") {
  const fields = [
    { name: "area", label: "area", enum: ["Inside", "Terrace"] },
    { name: "guests", label: "guests", type: "integer" },
  ];
  return {
    id,
    steps: [{ id: "table", type: "questioner", inputs: { name: { value: "Sam" } }, question, fields }],
  };
}

/** @param {ReturnType<typeof flowOf>} flow */
function onServer(flow) {
  return { ...flow, public: true, steps: [...flow.steps, { id: "help", type: "agent", system: "Help." }] };
}

/**
 * Runs in the page. It clicks by script, so that no hover gives the downloads a head start.
 * @param {number} sentAtMs
 * @returns {Promise<Figures>}
 */
async function timeVisit(sentAtMs) {
  const widget = /** @type {ShadowRoot} */ (document.querySelector("askback-chat")?.shadowRoot);
  /** @param {string} name */
  const part = (name) => /** @type {HTMLTextAreaElement} */ (widget.querySelector(`[part~="${name}"]`));
  /** @param {string} selector */
  const appearing = (selector) =>
    new Promise((resolve) => {
      const look = () => widget.querySelector(selector) && resolve(undefined);
      new MutationObserver(look).observe(widget, { childList: true, subtree: true });
    });
  const began = performance.now();
  const elapsed = () => performance.now() - began;
  part("launcher").click();
  await appearing('[part~="suggestion"]');
  const questionMs = elapsed();
  await new Promise((resolve) => setTimeout(resolve, sentAtMs - elapsed()));
  part("input").value = "the terrace please";
  part("input").dispatchEvent(new InputEvent("input"));
  const sentMs = elapsed();
  const answered = appearing('[part~="user"] ~ [part~="assistant"]');
  part("send").click();
  await answered;
  const waitMs = elapsed() - sentMs;
  const files = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
  return { questionMs, waitMs, kB: files.reduce((sum, file) => sum + file.encodedBodySize, 0) / 1000 };
}

/**
 * One visit, with an empty cache.
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 * @param {number} sentAtMs
 */
async function visit(browser, url, sentAtMs) {
  const page = await browser.newPage();
  await page.goto(url);
  await page.locator('[part~="launcher"]').waitFor();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", NETWORK);
  const figures = await page.evaluate(timeVisit, sentAtMs);
  await page.context().close();
  return figures;
}

/** @type {(() => unknown)[]} */
const cleanups = [];
const scope = { after: (/** @type {() => unknown} */ cleanup) => cleanups.unshift(cleanup) };
try {
  const site = folderOf(scope);
  cpSync(join(root, "dist"), site, { recursive: true });
  const server = await serve(
    scope,
    CASES.map(({ flow }) => flow),
    { flags: ["--static", site] },
  );
  const browser = await launchChromium();
  scope.after(() => browser.close());
  for (const {
    flow: { id },
    sentAtMs,
    most,
  } of CASES) {
    const page = `<!doctype html><script type="module" src="widget.js"></script>
      <askback-chat endpoint="/" flow-id="${id}"></askback-chat>`;
    writeFileSync(join(site, `${id}.html`), page);
    /** @type {Figures[]} */
    const visits = [];
    while (visits.length < ROUNDS) visits.push(await visit(browser, `${server.url}/${id}.html`, sentAtMs));
    const names = /** @type {const} */ (["questionMs", "waitMs", "kB"]);
    const rows = names.map((name) => {
      const sorted = visits.map((figures) => Math.round(figures[name])).sort((a, b) => a - b);
      return {
        flow: id,
        name,
        median: sorted[ROUNDS >> 1] ?? 0,
        worst: sorted.at(-1),
        target: name === "kB" ? undefined : most[name],
      };
    });
    console.table(rows);
    if (rows.some(({ median, target }) => median > (target ?? median))) process.exitCode = 1;
  }
} finally {
  for (const cleanup of cleanups) await cleanup();
}
