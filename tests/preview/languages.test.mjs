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

const bilingual = (settings) => order(settings, { locales: ["en", "fr"] });
const sized = (choices) => ({ fields: [{ name: "size", label: "size", enum: choices }] });

test("choices that were one line are translated beside their values", async (t) => {
  const { choose, control, retype, unfold, editor, trial, verdict, flow, sees } = await openPreview(t, {
    flow: bilingual(sized("small, large")),
  });
  await choose("fr", editor);
  await unfold("Choices and rules");
  await retype(control("Label").nth(1), "petit");
  await sees("petit", trial);
  await sees("Valid", verdict);
  assert.deepEqual(
    await flow(),
    bilingual(sized([{ value: "small", label: { en: "small", fr: "petit" } }, "large"])),
  );
  await choose("en", editor);
  await retype(control("Value").first(), "tiny");
  assert.deepEqual((await flow()).steps[0].fields[0].enum[0], {
    value: "tiny",
    label: { en: "tiny", fr: "petit" },
  });
});

test("a translation outlasts an English text that is typed through its spelling", async (t) => {
  const labelled = (en) => bilingual({ fields: [{ name: "table", label: { en, fr: "Table" } }] });
  const { control, retype, flow } = await openPreview(t, { flow: labelled("Seat") });
  await retype(control("Label"), "Table number");
  assert.deepEqual(await flow(), labelled("Table number"));
});

test("changing the first language loses no text, then or at the next edit", async (t) => {
  const { control, fill, select, flow, sees } = await openPreview(t, { flow: bilingual(sized(["small"])) });
  await select("Flow settings");
  await control("Language of the chat").selectOption("fr");
  await select("cup");
  await fill("Question", "Que désirez-vous ?");
  await select("Flow settings");
  await control("Language of the chat").selectOption("zh");
  await sees("is kept among the other languages");
  const { locales, steps } = await flow();
  assert.deepEqual(locales, ["zh", "fr", "en"]);
  assert.deepEqual(
    [steps[0].question.en, steps[0].question.fr],
    ["What would you like?", "Que désirez-vous ?"],
  );
  assert.equal(steps[0].fields[0].enum[0].label.en, "small");
});

test("a text that is only written in French leads to its missing English", async (t) => {
  const { choose, click, fill, unfold, editor, verdict, flow, sees } = await openPreview(t, {
    flow: bilingual(sized(["small"])),
  });
  await choose("fr", editor);
  await unfold("How it is asked");
  await fill("Help", "Pour le prix.");
  await click("Write it in “en”");
  await fill("Help", "For the price.");
  await sees("Valid", verdict);
  assert.deepEqual((await flow()).steps[0].fields[0].help, { en: "For the price.", fr: "Pour le prix." });
});

test("a language that is not listed is added by its code", async (t) => {
  const { click, control, fill, select, flow } = await openPreview(t, { flow: order() });
  await select("Flow settings");
  await control("Add a language").selectOption("Another…");
  await fill("The language’s code", "fr_lu");
  await click(/^Add français/);
  assert.deepEqual((await flow()).locales, ["en", "fr-LU"]);
});
