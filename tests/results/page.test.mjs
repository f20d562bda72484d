// The results page in a real browser, from a visitor's last reply in the widget to the owner's table.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { scripted } from "../support/mocks.mjs";
import { API_KEY, serve } from "../support/server.mjs";
import { assertAccessible, open, PHONE, visit as visitSite } from "../widget/visit.mjs";
import {
  AN_IBAN,
  asking,
  delivery,
  desk,
  GUESTS,
  IBAN,
  listed,
  NOTE,
  SITE,
  UNLIMITED,
  visit,
} from "./support.mjs";

const MARKUP = '<img src=x onerror="document.title=1">';

const button = (page, name) => page.getByRole("button", { name, exact: true });
const rows = (page, count) =>
  page.waitForFunction((n) => document.querySelectorAll("tbody tr").length === n, count);

async function openResults(t, server, device, key = API_KEY) {
  const owner = await open(t, `${server.url}/results/`, device);
  await owner.page.locator("#key").fill(key);
  await owner.page.keyboard.press("Enter");
  await owner.page.locator(".overview").waitFor();
  return owner;
}

async function exported(page, label = "Export CSV") {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  assert.equal(download.suggestedFilename(), "desk-results.csv");
  return readFileSync(await download.path(), "utf8");
}

test("a result from the widget arrives on the open page, and is exported and deleted there", async (t) => {
  const server = await serve(t, [desk(), desk(true, { id: "another" })], { flags: ["--allow-origin", "*"] });
  const owner = await openResults(t, server, { locale: "fr-FR" });
  const { page } = owner;
  await page.getByText("Aucun résultat").waitFor();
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
  assert.deepEqual(await page.getByRole("columnheader").allInnerTexts(), ["Reçu le (UTC)", "site", "note"]);
  assert.match(await exported(page, "Exporter en CSV"), /;"Terminé";"Lyon";"<img/);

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
  await page.getByLabel("Key").fill("wrong");
  await page.keyboard.press("Enter");
  await page.getByRole("alert").getByText("does not accept this key").waitFor();
  await assertAccessible(owner);
  await page.getByLabel("Key").fill(` ${API_KEY} `);
  await page.keyboard.press("Enter");
  await rows(page, 25);
  await button(page, "Older").click();
  await rows(page, 1);
  await button(page, "Newer").click();
  await rows(page, 25);

  await page.getByLabel("Period").selectOption("Chosen days");
  await page.getByLabel("From").fill("2020-01-01");
  await page.getByLabel("To", { exact: true }).fill("2020-01-31");
  await page.getByText("Nobody started the chat").waitFor();
  await rows(page, 0);
  await page.getByLabel("Period").selectOption("All time");
  await rows(page, 25);
  await page.reload();
  await button(page, "Sign out").click();
  await page.reload();
  await page.getByLabel("Key").waitFor();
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

  assert.doesNotMatch(await exported(page), /3704/);
  await page.getByLabel("With sensitive values").check();
  assert.match(await exported(page), /3704/);
  await page.getByText("Webhook secret").click();
  await page.getByText((await server.call(`${server.base}/webhook-secret`)).json.secret).waitFor();
});

test("days and times are in one named zone, whatever the reader's is", async (t) => {
  // At any time, one of these two is on another day than UTC.
  const timeZone = new Date().getUTCHours() < 11 ? "Etc/GMT+12" : "Pacific/Kiritimati";
  const server = await serve(t, [desk()]);
  await visit(server, ["Lyon", "by the window"]);
  const [{ at }] = await listed(server);
  const { page } = await openResults(t, server, { timezoneId: timeZone, locale: "en-GB" });
  await page.getByRole("columnheader", { name: "Received (UTC)" }).waitFor();
  assert.match(
    await page.locator("tbody button").innerText(),
    new RegExp(`^${new Date(at).getUTCDate()} .* ${at.slice(11, 16)}$`),
  );
  await page.goto(`${server.url}/results/#period=custom&from=${at.slice(0, 10)}&to=${at.slice(0, 10)}`);
  assert.equal(await page.getByLabel("To", { exact: true }).inputValue(), at.slice(0, 10));
  await rows(page, 1);
});

test("offline, no flow's rows stand under another's name", async (t) => {
  const server = await serve(t, [desk(), desk(true, { id: "room", name: "Book a room" })]);
  await visit(server, ["Paris", "a room"], { flowId: "room" });
  await visit(server, ["Lyon", "a desk"]);
  const { page } = await openResults(t, server);
  await page.getByRole("cell", { name: "a desk" }).waitFor();
  await page.context().setOffline(true);
  await page.getByLabel("Flow").selectOption("Book a room");
  await page.getByText("The server cannot be reached.").waitFor();
  assert.deepEqual(
    [await page.locator("tbody tr").count(), await page.locator(".totals").innerText()],
    [0, ""],
  );
  await page.context().setOffline(false);
  await page.getByRole("cell", { name: "a room" }).waitFor();
});

test("on a phone, filters survive a reload, and Back closes a result", async (t) => {
  const more = {
    inputs: { product: {} },
    handoff: { text: "We will call." },
    steps: [asking("q", [SITE, GUESTS])],
  };
  const server = await serve(t, [desk(true, more)]);
  const snapshot = (await visit(server, ["Lyon"], { inputs: { product: "green tea" } })).snapshot();
  for (const reply of ["2", "6 guests. We need wheelchair access."])
    await visit(server, [reply], { snapshot });
  await visit(server, ["Lyon", { action: "handoff" }]);
  await visit(server, ["Paris", "3"]);
  const phone = await openResults(t, server, PHONE);
  const { page } = phone;
  await rows(page, 4);
  await page.getByRole("searchbox").fill("lyon");
  await rows(page, 3);
  await page.getByLabel("Outcome").selectOption("Completed");
  await page.getByLabel("Period").selectOption("Last 7 days");
  await page.reload();
  await rows(page, 2);
  const values = [page.getByRole("searchbox"), page.getByLabel("Outcome"), page.getByLabel("Period")];
  assert.deepEqual(await Promise.all(values.map((control) => control.inputValue())), [
    "lyon",
    "completed",
    "7",
  ]);
  assert.deepEqual((await page.getByRole("columnheader").allInnerTexts()).slice(3), ["Remarks", "product"]);
  assert.deepEqual(await page.locator("tbody .badge").allInnerTexts(), ["Correction", "Replaced"]);
  await assertAccessible(phone);

  const [list, dialog] = [page.url(), page.getByRole("dialog")];
  await page.locator("tbody button").last().tap();
  await button(page, "Show the newer answers").tap();
  await dialog.getByRole("listitem").getByText("We need wheelchair access.").waitFor();
  await page.reload();
  await dialog.getByText("green tea").waitFor();
  await assertAccessible(phone);
  await page.goBack();
  await dialog.waitFor({ state: "detached" });
  assert.equal(page.url(), list);
  await rows(page, 2);

  // Closing it by its button leaves no entry for Back to stop at.
  await page.locator("tbody button").first().tap();
  await button(page, "Close").tap();
  await page.waitForFunction(() => history.state === null);
  assert.equal(page.url(), list);
});

test("ticked results are deleted together, and so are all that a search shows", async (t) => {
  const server = await serve(t, [desk()], { flags: UNLIMITED });
  await visit(server, ["Lyon", "by the window"]);
  await Promise.all(Array.from({ length: 30 }, () => visit(server, ["Paris", "cheap watches"])));
  const owner = await openResults(t, server);
  const { page } = owner;
  await rows(page, 25);
  for (const index of [0, 1]) await page.locator("tbody input").nth(index).check();
  await button(page, "Delete selected").click();
  await assertAccessible(owner);
  await button(page, "Delete").click();
  await page.getByText("Results deleted: 2", { exact: true }).waitFor();

  await Promise.all([page.waitForResponse(/search=watches/), page.getByRole("searchbox").fill("watches")]);
  await page.getByLabel("Select all on this page").check();
  assert.equal((await visit(server, ["Lyon", "my dog watches the bags"])).last.outcome, "completed");
  await button(page, "Delete on all pages").click();
  await button(page, "Delete").click();
  await rows(page, 1);
  assert.deepEqual(
    (await listed(server)).map(({ answers }) => answers.q.note),
    ["my dog watches the bags", "by the window"],
  );
});

test("a flow's key shows that flow alone, with no secret, until it is revoked", async (t) => {
  const hook = await scripted(t, { body: {} });
  const server = await serve(t, [
    desk({ webhook: { url: hook.url } }),
    desk(true, { id: "room", name: "Book a room" }),
  ]);
  await visit(server, ["Lyon", "by the window"]);
  const { id, key } = (await server.call(`${server.base}/keys`, {})).json;
  const { page } = await openResults(t, server, undefined, key);
  await page.locator("tbody button").click();
  await page.getByRole("dialog").getByText("Delivered").waitFor();
  assert.deepEqual(await page.locator("#flow option").allTextContents(), ["Book a desk"]);
  assert.equal(await page.getByText(/Send again|Webhook secret/).count(), 0);
  const headers = { authorization: `Bearer ${key}` };
  assert.equal((await server.call(`${server.base}/webhook-secret`, undefined, { headers })).status, 403);
  assert.ok(
    !(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage, location.href]))).includes(key),
  );

  await server.call(`${server.base}/keys/${id}`, undefined, { method: "DELETE" });
  await page.getByText("Your sign-in has ended").waitFor();
});
