import assert from "node:assert/strict";
import { test } from "node:test";
import { openPreview, order } from "./page.mjs";

test("a flow gains a language, is translated, tried and saved in it, and loses it again", async (t) => {
  const start = order({ fields: [{ name: "size", label: "size", enum: [{ value: "l", label: "large" }] }] });
  const preview = await openPreview(t, { flow: start });
  const { click, choose, control, fill, unfold, select, editor, trial, flow, sees, hears, reply, turn } =
    preview;
  await select("Flow settings");
  await control("Add a language").selectOption("fr");
  await select("cup");
  await choose("fr", editor);
  await sees("untranslated", editor);
  await fill("Question", "Que désirez-vous ?");
  await unfold("Choices and rules");
  await fill("Synonyms", "gros, maxi");
  await control("Label").last().fill("grand");

  const translated = await flow();
  assert.deepEqual(translated.locales, ["en", "fr"]);
  assert.deepEqual(translated.steps[0].question, { en: "What would you like?", fr: "Que désirez-vous ?" });
  assert.deepEqual(translated.steps[0].fields[0].enum[0].label, { en: "large", fr: "grand" });
  await hears("Que désirez-vous ?");
  await sees("grand", trial);
  await reply(1, "maxi");
  await sees("STATUS 0", turn(2));
  assert.equal(JSON.parse(await preview.saved("Save as a test")).locale, "fr");
  await choose("en", trial);
  await hears("What would you like?");

  await select("Flow settings");
  await click("Remove fr");
  assert.deepEqual(await flow(), { ...start, locale: "en" });
});

test("the core's error is worded in the interface's language", async (t) => {
  const { page, fill, sees, verdict } = await openPreview(t, { flow: order() });
  await fill("Most replies", "0");
  await sees("must be a whole number from 1 to 50", verdict);
  await page.locator(".top select").selectOption("fr");
  await sees("doit être un nombre entier de 1 à 50", verdict);
  await page.locator(".top select").selectOption("zh");
  await sees("必须是 1 到 50 的整数", verdict);
});
