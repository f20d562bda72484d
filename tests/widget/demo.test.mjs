// The page that `npm start` opens.
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { examples } from "../support/examples.mjs";
import { says, scripted } from "../support/mocks.mjs";
import { serve } from "../support/server.mjs";
import { assertAccessible, open, PHONE } from "./visit.mjs";

test("the demo switches between the examples, and shows each one's typed values", async (t) => {
  const server = await serve(t, await examples(t, "meeting-room"), { flags: ["--static", resolve("site")] });
  const chat = await open(t, server.url, { locale: "zh-CN" });
  const values = async () => JSON.parse(await chat.page.locator("#values").textContent());
  await chat.type("明天下午两点半，A102，六个人");
  await chat.page.locator("#values").getByText("14:30:00").waitFor();
  assert.equal((await values()).meeting_room, "A102");
  await assertAccessible(chat);

  for (const [link, lang] of [
    ["Restaurant", "fr"],
    ["Support ticket", "en"],
  ]) {
    await chat.page.getByRole("link", { name: link }).click();
    await chat.page
      .locator(`html[lang=${lang}] [part=panel][lang=${lang}] [part~=assistant]`)
      .first()
      .waitFor();
    assert.deepEqual(await chat.said(), []);
    // The first question shows before the wasm has come, and the values only then.
    await chat.page.locator("#values").getByText("null").first().waitFor();
    assert.deepEqual(new Set(Object.values(await values())), new Set([null]));
  }

  await chat.page.getByRole("link", { name: "会议室预订" }).click();
  await chat.page.locator("#values").getByText("A102").waitFor();
  assert.equal(await chat.page.locator("header a").evaluate(({ pathname }) => pathname), "/preview/");
});

test("the demo opens in the browser's language, with the text box on a phone's first screen", async (t) => {
  const server = await serve(t, await examples(t, "restaurant"), { flags: ["--static", resolve("site")] });
  for (const [locale, hash, lang, id, viewport = { width: 360, height: 600 }] of [
    ["fr-CA", "", "fr", "restaurant"],
    ["de", "", "en", "support-ticket"],
    ["fr", "#hotel", "fr", "hotel"],
    ["fr", "", "fr", "restaurant", { width: 740, height: 300 }],
    ["fr", "", "fr", "restaurant", { width: 915, height: 340 }],
  ]) {
    const chat = await open(t, server.url + hash, {
      ...PHONE,
      viewport,
      locale,
    });
    await chat.page.locator(`[flow-id=${id}] [part=panel][lang=${lang}] [part~=assistant]`).first().waitFor();
    const { y, height } = await chat.part("input").boundingBox();
    assert.ok(y + height <= viewport.height);
    assert.deepEqual(await chat.page.evaluate(() => [scrollY, document.documentElement.scrollWidth]), [
      0,
      viewport.width,
    ]);
  }
});

test("the demo offers every example, and each one starts", async (t) => {
  const flows = await examples(t, "clinic");
  const llm = await scripted(t, says("Bonjour."));
  const chat = await open(t, (await serve(t, flows, { llm, flags: ["--static", resolve("site")] })).url);
  for (const { id } of flows) {
    await chat.page.locator(`nav a[href="#${id}"]`).click();
    await chat.page.locator(`[flow-id=${id}] [part~=assistant]`).first().waitFor();
  }
  assert.deepEqual(await chat.events("error"), []);
});
