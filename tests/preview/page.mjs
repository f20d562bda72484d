// The built preview, served alone from a plain static host under some path, and ways to use it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, before } from "node:test";
import axe from "axe-core";
import { root } from "../../scripts/shell.mjs";
import { launchChromium } from "../support/browser.mjs";

const BASE = "/team/tools/flows/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

const host = createServer(async (request, response) => {
  const [path] = request.url.split("?");
  const name = path.startsWith(BASE) ? path.slice(BASE.length) || "index.html" : "missing";
  const body = await readFile(join(root, "site/preview", name)).catch(() => null);
  response
    .writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" })
    .end(body);
});
let browser;

before(async () => {
  await once(host.listen(0, "127.0.0.1"), "listening");
  browser = await launchChromium();
});
after(async () => {
  await browser?.close();
  host.close().closeAllConnections();
});

export const importFile = (name) => join(root, "tests/import/files", name);

/** Opens the preview in a fresh browser profile. The test fails on any uncaught error of the page. */
export async function openPreview(t, { url, flow, prepare, ...options } = {}) {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    locale: "en-US",
    ...options,
  });
  const errors = [];
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  context.on("weberror", (error) => errors.push(error.error().stack));
  if (prepare) await context.addInitScript(prepare);
  const preview = await openTab(context, url ?? `http://127.0.0.1:${host.address().port}${BASE}`);
  if (flow) await preview.open(flow);
  return preview;
}

async function openTab(context, url) {
  const page = await context.newPage();
  const requests = [];
  page.setDefaultTimeout(60_000);
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);

  const preview = {
    page,
    requests,
    editor: page.locator(".editor"),
    outline: page.locator(".outline"),
    trial: page.locator(".trial"),
    dialog: page.getByRole("dialog"),
    standIn: page.locator(".stand-in"),
    verdict: page.locator(".verdict"),
    click: (name, within = page) => within.getByRole("button", { name, exact: true }).click(),
    control: (label, within = preview.editor) =>
      within
        .getByLabel(label, { exact: true })
        .and(page.locator("input:not([type=radio]), select, textarea, [contenteditable]")),
    fill: (label, text, within) => preview.control(label, within).fill(text),
    /** Types over a box letter by letter, as an author does. */
    async retype(box, text) {
      await box.selectText();
      await box.pressSequentially(text);
    },
    choose: (name, within = page) => within.getByRole("radio", { name, exact: true }).check(),
    unfold: (title, within = preview.editor) =>
      within.locator(`details:not([open]) > summary > span:text-is("${title}")`).click(),
    sees: (text, within = page) => within.getByText(text).filter({ visible: true }).first().waitFor(),
    /** Waits for the sign of whether the flow is published. */
    stands: (text) => page.locator(".standing").getByText(text, { exact: true }).waitFor(),
    select: (id) => preview.outline.locator(".node", { hasText: id }).first().click(),
    field: (number) => page.getByRole("group", { name: `Field ${number}` }),
    /** The inspector's card for a turn, once that turn is over. */
    turn: (number) =>
      page.getByRole("article", { name: `Turn ${number}` }).filter({ has: page.locator("footer") }),
    hears: (text) => preview.sees(text, page.locator("askback-chat [part~=log]")),

    /** Answers the question of turn `number`. */
    async reply(number, text) {
      await preview.turn(number).waitFor();
      await page.locator("askback-chat [part~=input]").fill(text);
      await page.locator("askback-chat [part~=input]").press("Enter");
    },
    async saved(button) {
      const [download] = await Promise.all([page.waitForEvent("download"), preview.click(button)]);
      return readFile(await download.path(), "utf8");
    },
    flow: async () => JSON.parse(await preview.saved("Export")),
    async paste(value) {
      await preview.click("Import");
      await preview.fill(
        "Or paste JSON or YAML",
        typeof value === "string" ? value : JSON.stringify(value),
        preview.dialog,
      );
    },
    async upload(file) {
      await preview.click("Import");
      await preview.dialog.locator("input[type=file]").setInputFiles(file);
    },
    async open(value) {
      await preview.paste(value);
      await preview.click("Open as a new flow");
    },
    async link() {
      await preview.click("Share");
      await page.waitForFunction(() => document.querySelector("dialog textarea")?.value);
      const link = await preview.control("Link", preview.dialog).inputValue();
      await preview.click("Close", preview.dialog);
      return link;
    },
    /** What axe finds wrong with the page as it is. */
    async violations() {
      await page.evaluate(axe.source);
      return page.evaluate(async () =>
        (await window.axe.run()).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      );
    },
    anotherTab: () => openTab(context, page.url()),
  };
  return preview;
}

/** A flow of one questioner, which asks for a size and a free text. */
export const order = (settings = {}, flow = {}) => ({
  id: "order",
  ...flow,
  steps: [
    {
      id: "cup",
      type: "questioner",
      question: "What would you like?",
      fields: [
        { name: "size", label: "size", enum: ["small", "large"] },
        { name: "drink", label: "drink" },
      ],
      ...settings,
    },
    ...(flow.steps ?? []),
  ],
});
