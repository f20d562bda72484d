// Downloads that fail, stall or are gone after an upgrade.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { until } from "../support/server.mjs";
import { AREA, asking, GUESTS, TABLE } from "./flows.mjs";
import { served } from "./served.mjs";
import { visit } from "./visit.mjs";

const WASM = "/dist/lean.wasm";
const answering = (status) => (_, response) => response.writeHead(status).end();
const scripts = (start) =>
  readdirSync("dist")
    .filter((name) => name.startsWith(`${start}-`) && name.endsWith(".js"))
    .map((name) => `/dist/${name}`);
const each = (paths, handler) => Object.fromEntries(paths.map((path) => [path, handler]));

const DOWNLOADS = { wasm: [WASM], words: scripts("words-en"), panel: scripts("panel") };

for (const [name, paths] of Object.entries(DOWNLOADS)) {
  test(`after one failure of the ${name}, the chat opens by itself`, async (t) => {
    const files = each(paths, (_, response) => {
      for (const path of paths) delete chat.site.files[path];
      response.destroy();
    });
    const chat = await visit(t, { flow: TABLE, files, attributes: "" });
    await chat.part("launcher").click();
    await chat.pick("Bar");
    await chat.asked("Guests");
    assert.deepEqual(await chat.events("error"), []);
  });

  test(`a download of the ${name} that stalls is begun again`, async (t) => {
    let isStalled = false;
    const files = each(paths, (request, response) => {
      const path = request.url.replace(/\?.*/, "");
      response.writeHead(200, { "content-type": "text/javascript" });
      response.write(readFileSync(`.${path}`).subarray(0, 100));
      for (const path of paths) delete chat.site.files[path];
      isStalled = true;
    });
    const chat = await visit(t, { flow: TABLE, files, attributes: "" });
    await chat.page.clock.install();
    await chat.part("launcher").click();
    await until(() => isStalled);
    await chat.page.clock.fastForward(10_000);
    await chat.pick("Bar");
    await chat.asked("Guests");
  });
}

for (const name of ["wasm", "words"]) {
  test(`an answer that was typed while the ${name} could not be fetched is kept for a retry`, async (t) => {
    const { chat } = await served(t, TABLE, undefined, { files: each(DOWNLOADS[name], answering(503)) });
    await chat.type("the terrace");
    await until(async () => (await chat.part("input").inputValue()) === "the terrace");
    assert.equal((await chat.error()).code, "unavailable");
    assert.doesNotMatch(await chat.part("panel").innerText(), /TypeError/);
    for (const path of DOWNLOADS[name]) delete chat.site.files[path];
    await chat.part("retry").click();
    await chat.asked("Guests");
    assert.deepEqual(await chat.said(), ["the terrace"]);
  });
}

test("a script that an upgrade has removed offers a reload, which loses nothing", async (t) => {
  const chat = await visit(t, { flow: asking([AREA, GUESTS], { question: "{{ 6 * 7 }} tables" }) });
  await chat.pick("Bar");
  await chat.asked("Guests");
  await chat.part("input").fill("4");
  Object.assign(chat.site.files, each(DOWNLOADS.words, answering(404)));
  await chat.page.reload();
  assert.equal((await chat.error()).code, "outdated");
  for (const path of DOWNLOADS.words) delete chat.site.files[path];
  await chat.page.getByRole("button", { name: "Reload the page" }).click();
  await chat.page.waitForFunction(() => window.events.some(({ type }) => type === "turn"));
  await chat.part("send").click();
  const { area, guests } = await chat.output();
  assert.deepEqual([area, guests], ["Bar", 4]);
});

test("a panel that is gone shows the fallback content, and offers a reload", async (t) => {
  const files = each(DOWNLOADS.panel, answering(404));
  const chat = await visit(t, { flow: TABLE, attributes: "", content: "<p>Write to us</p>", files });
  await chat.part("launcher").click();
  assert.equal((await chat.error()).code, "outdated");
  assert.ok(await chat.page.getByText("Write to us").isVisible());
  for (const path of DOWNLOADS.panel) delete chat.site.files[path];
  await Promise.all([chat.page.waitForEvent("load"), chat.part("retry").click()]);
  await chat.part("launcher").click();
  await chat.asked("First question");
});
