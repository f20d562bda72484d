// The filter `money`, against the CLDR data that Node has.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createConversation } from "../../dist/index.js";

const AMOUNT = 12345.5;
/** Locales with the currency that is usual there. */
const USUAL = {
  EUR: "en-IE fr fr-BE de de-AT es it pt-PT nl ca el et fi hr lt lv sk sl",
  USD: "en en-US es-US",
  GBP: "en-GB",
  CAD: "en-CA fr-CA",
  CHF: "fr-CH",
  BRL: "pt pt-BR",
  MXN: "es-MX",
  CNY: "zh",
};
/** askback writes these locales' own currencies by their codes, so only their digits are compared. */
const OTHERS = "es-AR bg cs da hu id nb pl ro ru sr sv tr uk vi ar ja ko";

async function written(locale, currency) {
  const steps = [{ id: "price", type: "end", text: `{{ ${AMOUNT} | money("${currency}") }}` }];
  const chat = await createConversation({ flow: { id: "price", locale, steps } });
  return (await chat.start()).messages[0];
}

const byCldr = (locale, currency) =>
  new Intl.NumberFormat(locale, { style: "currency", currency, numberingSystem: "latn" }).format(AMOUNT);
const digitsOf = (text) => text.match(/\d.*\d/)[0];

test("a locale's usual currency is written as CLDR has it", async () => {
  for (const [currency, locales] of Object.entries(USUAL)) {
    for (const locale of locales.split(" ")) {
      assert.equal(await written(locale, currency), byCldr(locale, currency), locale);
    }
  }
});

test("other locales have CLDR's marks for thousands and decimals", async () => {
  for (const locale of OTHERS.split(" ")) {
    assert.equal(digitsOf(await written(locale, "EUR")), digitsOf(byCldr(locale, "EUR")), locale);
  }
});
