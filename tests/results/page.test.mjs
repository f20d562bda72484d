// The results page in a real browser, from a visitor's last reply in the widget to the owner's table.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { scripted } from "../support/mocks.mjs";
import { API_KEY, serve } from "../support/server.mjs";
import { assertAccessible, open, PHONE, visit as visitSite } from "../widget/visit.mjs";
import { AN_IBAN, asking, delivery, desk, IBAN, listed, NOTE, SITE, UNLIMITED, visit } from "./support.mjs";

const MARKUP = '<img src=x onerror="document.title=1">';
const openResults = (t, server, device) => open(t, `${server.url}/results/#key=${API_KEY}`, device);
const button = (page, name) => page.getByRole("button", { name, exact: true });

test("a result from the widget arrives on the open page, and is exported and deleted there", async (t) => {
  const server = await serve(t, [desk(), desk(true, { id: "another" })], { flags: ["--allow-origin", "*"] });
  const owner = await openResults(t, server, { locale: "fr-FR" });
  const { page } = owner;
  await page.getByText("Aucun résultat").waitFor();
  assert.equal(new URL(page.url()).hash, "");
  await assertAccessible(owner);

  const chat = await visitSite(t, {
    attributes: `inline endpoint="${server.url}" flow-id="desk"`,
    script: 'chat.addEventListener("askback-done", (event) => (window.id = event.conversationId));',
  });
  await chat.pick("Lyon");
  await chat.asked("note");
  await chat.page.context().setOffline(true);
  await chat.type(MARKUP);
  assert.deepEqual([(await chat.error()).code, await chat.events("done")], ["unavailable", []]);
  await chat.page.context().setOffline(false);
  await chat.part("retry").click();
  assert.equal((await chat.output()).note, MARKUP);
  assert.deepEqual(
    [await chat.page.evaluate(() => window.id)],
    (await listed(server)).map(({ id }) => id),
  );

  await page.getByRole("cell", { name: MARKUP }).waitFor();
  assert.deepEqual(await page.getByRole("columnheader").allInnerTexts(), ["Reçu le", "site", "note"]);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Exporter en CSV").click(),
  ]);
  assert.equal(download.suggestedFilename(), "desk-results.csv");
  assert.match(readFileSync(await download.path(), "utf8"), /;"Terminé";"Lyon";"<img/);

  await page.getByRole("cell", { name: "Lyon" }).click();
  await button(page, "Supprimer").click();
  await button(page, "Annuler").click();
  await button(page, "Supprimer").click();
  assert.equal((await listed(server)).length, 1);
  await button(page, "Supprimer").click();
  await page.getByText("Aucun résultat").waitFor();
  assert.deepEqual([await listed(server), await owner.events("violation")], [[], []]);
});

test("the page asks for the key, turns pages, and keeps to the chosen days", async (t) => {
  const server = await serve(t, [desk()], { flags: UNLIMITED });
  await Promise.all(Array.from({ length: 26 }, (_, index) => visit(server, ["Paris", `note ${index}`])));
  const owner = await open(t, `${server.url}/results`);
  const { page } = owner;
  const rows = (count) =>
    page.waitForFunction((n) => document.querySelectorAll("tbody tr").length === n, count);
  await page.getByLabel("API key").fill("wrong");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("does not accept this key").waitFor();
  await assertAccessible(owner);
  await page.getByLabel("API key").fill(` ${API_KEY} `);
  await page.keyboard.press("Enter");
  await rows(25);
  await button(page, "Older").click();
  await rows(1);
  await button(page, "Newer").click();
  await rows(25);

  await page.getByLabel("Period").selectOption("Chosen days");
  await page.getByLabel("From").fill("2020-01-01");
  await page.getByLabel("To", { exact: true }).fill("2020-01-31");
  await page.getByText("Nobody started the chat").waitFor();
  await rows(0);
  await page.getByLabel("Period").selectOption("All time");
  await rows(25);
  await page.reload();
  await button(page, "Sign out").click();
  await page.reload();
  await page.getByLabel("API key").waitFor();
});

test("one result in full: a hidden value, a transcript and a delivery; axe finds nothing", async (t) => {
  const hook = await scripted(t, { status: 410, body: {} }, { body: {} });
  const site = { ...SITE, label: { en: "site", zh: "地点" } };
  const more = {
    locales: ["en", "zh"],
    handoff: { text: "We will call." },
    steps: [asking("q", [site, IBAN, NOTE])],
  };
  const server = await serve(t, [desk({ webhook: { url: hook.url } }, more)]);
  await visit(server, ["Lyon", AN_IBAN, { action: "handoff" }]);
  await delivery(server, ({ state }) => state === "failed");

  const phone = await openResults(t, server, { ...PHONE, locale: "zh-CN", colorScheme: "dark" });
  await phone.page.getByRole("columnheader", { name: "地点" }).waitFor();
  assert.ok(await phone.page.evaluate(() => document.documentElement.scrollWidth <= 390));
  await assertAccessible(phone);
  await phone.page.locator("tbody button").click();
  await button(phone.page, "删除").click();
  await assertAccessible(phone);

  const owner = await openResults(t, server);
  const { page } = owner;
  await page.getByText("Webhook · Failed").first().waitFor();
  await assertAccessible(owner);
  await page.locator("tbody button").press("Enter");
  const dialog = page.getByRole("dialog");
  await dialog.getByText("HTTP status 410").waitFor();
  await dialog.getByText("We will call.").waitFor();
  await assertAccessible(owner);
  const shown = async () => (await page.locator("body").innerText()).replaceAll(" ", "").includes(AN_IBAN);
  assert.equal(await shown(), false);
  await button(page, "Show").click();
  assert.equal(await shown(), true);
  await button(page, "Send again").click();
  await dialog.getByText("Delivered").waitFor();
  await page.keyboard.press("Escape");
  await page.locator("tbody button:focus").waitFor();
});
