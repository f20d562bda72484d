// Files in a real browser: the widget's control, the results page, and the editor's form.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { asking, listed, visit as talk } from "../results/support.mjs";
import { API_KEY, serve, until } from "../support/server.mjs";
import { served } from "../widget/served.mjs";
import { assertAccessible, open, PHONE } from "../widget/visit.mjs";
import { PHOTO, photo, png, pngOfSize, quote } from "./support.mjs";

const given = (name, buffer = png()) => ({ name, mimeType: "image/png", buffer });
const button = (page, name) => page.getByRole("button", { name, exact: true });
const control = (page) => page.locator('[part~="files"]');

async function choose(page, label, ...files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, label).click()]);
  await chooser.setFiles(files);
}

const uploaded = (page) => until(async () => (await control(page).locator("progress").count()) === 0);
const names = (page) => control(page).locator("li bdi").allInnerTexts();

/** Drops or pastes a picture on the text box. */
function hand(chat, type, name) {
  const fire = (box, [type, name, bytes]) => {
    const data = new DataTransfer();
    data.items.add(new File([Uint8Array.from(bytes)], name, { type: "image/png" }));
    const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
    box.dispatchEvent(type === "drop" ? new DragEvent(type, options) : new ClipboardEvent(type, options));
  };
  return chat.part("input").evaluate(fire, [type, name, [...png()]]);
}

test("files are picked, photographed, dropped and pasted, and outlast a reload", async (t) => {
  const { chat, server } = await served(t, quote(true, { multiple: true }), undefined, { device: PHONE });
  const { page } = chat;
  await choose(
    page,
    "Choose files",
    given("sink.png"),
    given("big.png", pngOfSize(60_000)),
    given("page.png", Buffer.from("<html>")),
  );
  await choose(page, "Take a photo", given("camera.png"));
  await hand(chat, "drop", "dropped.png");
  await hand(chat, "paste", "pasted.png");
  await uploaded(page);
  await control(page).locator("li canvas").first().waitFor();
  assert.match(await control(page).innerText(), /big.png\s+Larger than 50 kB.*page.png\s+This kind of file/s);
  await assertAccessible(chat);

  await button(page, "OK").click();
  await page.getByText("Remove the files that were not sent").waitFor();
  for (const name of ["big.png", "page.png", "camera.png"]) await button(page, `Remove ${name}`).click();
  await page.reload();
  await control(page).waitFor();
  assert.deepEqual(await names(page), ["sink.png", "dropped.png", "pasted.png"]);
  await button(page, "OK").click();
  await chat.asked("q?");
  // On a phone, Enter in a long answer begins a new line.
  await chat.part("input").fill("Under the sink");
  await chat.part("send").click();
  const [result] = await until(async () => (await listed(server)).length && listed(server));
  assert.equal(result.rows[0].display, "sink.png, dropped.png, pasted.png");
});

test("an upload that fails is tried again, and a file is changed at the review", async (t) => {
  const steps = [asking("p", [PHOTO]), { id: "check", type: "review" }];
  const { chat, server } = await served(t, quote(true, {}, { steps }));
  const { page } = chat;
  await page.route("**/files?*", (route) => route.abort(), { times: 1 });
  await choose(page, "Choose a file", given("first.png"));
  await button(page, "Try again").click();
  await button(page, "Change photo").click();
  await choose(page, "Choose a file", given("second.png"));
  await page.getByText("Was: first.png").waitFor();
  await chat.type("yes");
  const [result] = await until(async () => (await listed(server)).length && listed(server));
  assert.equal(result.answers.p.photo.name, "second.png");
});

test("the results page shows a picture, and saves any file", async (t) => {
  const server = await serve(t, [quote(true, { multiple: true, accept: undefined })]);
  await talk(server, [
    { files: [photo("leak.png", png(64)), new File(["<html>"], "<b>page.html")] },
    "Under the sink",
  ]);
  const owner = await open(t, `${server.url}/results/`);
  const { page } = owner;
  await page.locator("#key").fill(API_KEY);
  await page.keyboard.press("Enter");
  await page.getByText("Under the sink").click();
  await page.waitForFunction(() => document.querySelector("dialog img")?.naturalWidth === 64);
  await assertAccessible(owner);
  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, "<b>page.html").click()]);
  assert.equal(readFileSync(await saved.path(), "utf8"), "<html>");
});
