// `npm run bench:page`: from the navigation to a flow's page, to its first question on screen and to its buttons.
// The network is a slow phone's, and the cache is empty.
import { launchChromium } from "../../tests/support/browser.mjs";
import { serve } from "../../tests/support/server.mjs";

const ROUNDS = 9;
/** 150 ms of latency, 1.6 Mbit/s down and 750 kbit/s up. */
const NETWORK = { offline: false, latency: 150, downloadThroughput: 200_000, uploadThroughput: 94_000 };
const MOST_QUESTION_MS = 400;
const QUESTION = "Where would you like to sit?";
const FLOW = {
  id: "table",
  name: "Book a table",
  steps: [
    {
      id: "table",
      type: "questioner",
      question: QUESTION,
      fields: [{ name: "area", label: "area", enum: ["Inside", "Terrace"] }],
    },
  ],
};

/**
 * Runs in the page, and gives the time at which the widget's first button exists.
 * @returns {Promise<number>}
 */
async function buttonsTime() {
  while (!document.querySelector("askback-chat")?.shadowRoot?.querySelector('[part~="suggestion"]')) {
    await new Promise(requestAnimationFrame);
  }
  return performance.now();
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {string} url
 * @returns {Promise<{ questionMs: number, buttonsMs: number }>}
 */
async function visit(browser, url) {
  const page = await browser.newPage({ viewport: { width: 390, height: 740 }, isMobile: true });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", NETWORK);
  const response = await page.goto(url, { waitUntil: "commit" });
  const buttonsMs = await page.evaluate(buttonsTime);
  // The question is in the HTML, so the first contentful paint shows it.
  if (!(await response?.text())?.includes(`>${QUESTION}</p>`)) throw new Error("the HTML has no question");
  const paint = await page.waitForFunction(
    () => performance.getEntriesByName("first-contentful-paint")[0]?.startTime,
  );
  const questionMs = Number(await paint.jsonValue());
  await page.context().close();
  return { questionMs, buttonsMs };
}

/** @type {(() => unknown)[]} */
const cleanups = [];
const scope = { after: (/** @type {() => unknown} */ cleanup) => cleanups.unshift(cleanup) };
try {
  const server = await serve(scope, [FLOW]);
  const browser = await launchChromium();
  scope.after(() => browser.close());
  /** @type {Awaited<ReturnType<typeof visit>>[]} */
  const visits = [];
  while (visits.length < ROUNDS) visits.push(await visit(browser, `${server.url}/f/${FLOW.id}`));
  /** @param {"questionMs" | "buttonsMs"} name */
  const row = (name) => {
    const sorted = visits.map((figures) => Math.round(figures[name])).sort((a, b) => a - b);
    return { name, median: sorted[ROUNDS >> 1] ?? 0, worst: sorted.at(-1) };
  };
  console.table([{ ...row("questionMs"), target: MOST_QUESTION_MS }, row("buttonsMs")]);
  if (row("questionMs").median > MOST_QUESTION_MS) process.exitCode = 1;
} finally {
  for (const cleanup of cleanups) await cleanup();
}
