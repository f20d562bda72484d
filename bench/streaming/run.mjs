// `npm run bench:streaming`: the time from a provider's first words to the frame that shows them in the widget,
// beside a bare page that reads the same provider directly.
import { cpus, loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { helpdesk } from "../../tests/server/support/flows.mjs";
import { STOP, streams, words } from "../../tests/server/support/streams.mjs";
import { launchChromium } from "../../tests/support/browser.mjs";
import { mock } from "../../tests/support/mocks.mjs";
import { serve } from "../../tests/support/server.mjs";
import { serveSite } from "../../tests/widget/site.mjs";

const [ROUNDS, MOST_MS] = [20, 100];
/** The provider thinks, and then writes a word at a time. */
const [THOUGHT_MS, WORDS, WORD_MS] = [200, 10, 50];

/** @type {(() => unknown)[]} */
const cleanups = [];
const scope = { after: (/** @type {() => unknown} */ cleanup) => cleanups.push(cleanup) };

/** @type {number[]} When each answer's first word was sent, by the machine's clock. */
const sentAt = [];
const llm = await mock(scope, (request, response) => {
  response.setHeader("access-control-allow-origin", "*");
  const rest = Array.from({ length: WORDS }, () => [() => sleep(WORD_MS), words(" word")]).flat();
  const first = words(`Answer${sentAt.length}.`);
  return streams(
    () => sleep(THOUGHT_MS),
    () => sentAt.push(Date.now()),
    first,
    ...rest,
    STOP,
  )(request, response);
});

/**
 * In the page: sets `window.shown` to a promise of the time just after the frame in which `text` first appears.
 * @param {string} text
 */
function watch(text) {
  const root = document.querySelector("askback-chat")?.shadowRoot ?? document.body;
  window.shown = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!root.textContent.includes(text)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
    });
    observer.observe(root, { subtree: true, childList: true, characterData: true });
  });
}

/**
 * In the bare page: shows the provider's stream as it comes.
 * @param {string} url
 */
async function readDirectly(url) {
  const { body } = await fetch(url, { method: "POST", body: "{}" });
  for await (const text of body.pipeThrough(new TextDecoderStream())) document.body.textContent = text;
}

/**
 * The delay of the answer that `ask` starts and waits for, in milliseconds.
 * @param {import("playwright-core").Page} page
 * @param {() => Promise<unknown>} ask
 */
async function measure(page, ask) {
  await page.bringToFront();
  await page.evaluate(watch, `Answer${sentAt.length}.`);
  await ask();
  return (await page.evaluate(() => window.shown)) - sentAt.at(-1);
}

try {
  const site = await serveSite(scope);
  const flow = helpdesk(null, { conversation: true });
  const server = await serve(scope, [flow], { llm, flags: ["--allow-origin", site.url] });
  site.files["/index.html"] = `<!doctype html><script type="module" src="/dist/widget.js"></script>
    <askback-chat inline endpoint="${server.url}" flow-id="${flow.id}"></askback-chat>`;
  site.files["/bare.html"] = "<!doctype html><body>";
  const browser = await launchChromium();
  scope.after(() => browser.close());
  const [widget, bare] = [await browser.newPage(), await browser.newPage()];
  await Promise.all([widget.goto(site.url), bare.goto(`${site.url}/bare.html`)]);
  await widget.locator('[part~="assistant"]').waitFor();

  async function askWidget() {
    await widget.evaluate(() => {
      window.turn = new Promise((resolve) =>
        addEventListener("askback-turn", () => resolve(), { once: true }),
      );
    });
    await widget.locator('[part~="input"]').fill("Hello");
    await widget.keyboard.press("Enter");
    await widget.evaluate(() => window.turn);
  }
  // A model's first answer after a start is held back until it is whole, so it is reported apart.
  const firstDelay = await measure(widget, askWidget);
  /** @type {Record<string, number[]>} */
  const delays = { widget: [], "bare page": [] };
  for (let round = 0; round < ROUNDS; round++) {
    delays.widget.push(await measure(widget, askWidget));
    delays["bare page"].push(await measure(bare, () => bare.evaluate(readDirectly, llm.url)));
  }

  console.log(
    `${ROUNDS} answers each, on ${cpus().length} × ${cpus()[0].model}, at a load of ${loadavg()[0].toFixed(1)}`,
  );
  for (const [name, times] of Object.entries(delays)) {
    times.sort((a, b) => a - b);
    console.log(`${name}: first words after ${times[ROUNDS / 2]} ms (median), ${times.at(-1)} ms (worst)`);
  }
  console.log(`widget, the server's first answer: ${firstDelay} ms`);
  if (delays.widget.at(-1) > MOST_MS) {
    console.error(`The widget took more than ${MOST_MS} ms.`);
    process.exitCode = 1;
  }
} finally {
  for (const cleanup of cleanups.reverse()) await cleanup();
}
