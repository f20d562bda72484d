// The peers do only their recognising here, with none of the dialogue that askback's times include.
import recognizers from "@microsoft/recognizers-text-suite";
import dialogs from "botbuilder-dialogs";
import * as chrono from "chrono-node";

/** @import { Case, Field } from "./product.mjs" */

/** @type {Record<string, { culture: string, parser: { parse(text: string, now: Date): unknown } }>} */
const LANGUAGES = {
  en: { culture: "en-us", parser: chrono.en.casual },
  fr: { culture: "fr-fr", parser: chrono.fr.casual },
  zh: { culture: "zh-cn", parser: chrono.zh.casual },
};

/** @param {Case} one */
const languageOf = (one) => LANGUAGES[one.locale.slice(0, 2)];

/**
 * Runs the recogniser that Bot Framework's prompt for this field would.
 * @param {Case} one
 * @param {Partial<Field>} field
 */
function recognise(one, field) {
  const { culture } = languageOf(one);
  if (field.enum) return dialogs.recognizeChoices(one.reply, field.enum, { locale: culture });
  switch (field.type ?? "string") {
    case "string":
      return [];
    case "boolean":
      return recognizers.recognizeBoolean(one.reply, culture);
    case "integer":
    case "number":
      return recognizers.recognizeNumber(one.reply, culture);
    default:
      return recognizers.recognizeDateTime(one.reply, culture, 0, new Date(one.now));
  }
}

/** @param {Case} one */
export function botFramework(one) {
  const asked = one.known ? [{ type: "boolean" }] : one.fields.filter((field) => field.required !== false);
  return asked.map((field) => recognise(one, field));
}

/** @param {Case} one */
export function chronoNode(one) {
  return languageOf(one).parser.parse(one.reply, new Date(one.now));
}
