/** Choosing a flow's languages, and the one on show. */

import { X } from "lucide-preact";
import { useState } from "preact/hooks";
import { languages } from "../../generated/languages.js";
import { flow, removing, setFlow } from "../document/editing.js";
import { asText, type Json } from "../document/json.js";
import { type Locales, languageOf, localeName, withLocales } from "../document/locales.js";
import { chosenLocale, locales, shownLocale } from "../document/selection.js";
import { RemoveButton, Segments } from "../parts/buttons.js";
import { tell } from "../parts/notice.js";
import { submitting } from "../parts/requests.js";
import { Typed } from "../parts/typed.js";
import { t } from "../words/index.js";
import { Select, Setting } from "./controls.js";

const OFFERED = [...languages.keys(), "en-GB", "en-US", "en-CA", "fr-BE", "fr-CA", "fr-CH", "zh-TW"];
/** The option that asks for a language's code. */
const BY_CODE = "*";

function setLocales(next: Locales): void {
  setFlow(withLocales(flow.value ?? {}, next));
}

export function FirstLocale() {
  const [first, ...others] = locales.value;
  const choose = (option: Json | undefined) => {
    const locale = asText(option);
    if (others.includes(locale))
      return setLocales([locale, first, ...others.filter((other) => other !== locale)]);
    // Among several languages, the first has texts of its own, which would go with it.
    if (!others.length || languageOf(locale) === languageOf(first)) return setLocales([locale, ...others]);
    setLocales([locale, first, ...others]);
    tell(t("localeKept", localeName(first)));
  };
  return (
    <Select
      needed
      path={["locale"]}
      label={t("locale")}
      options={[...new Set([...OFFERED, ...locales.value])].map((locale) => [locale, localeName(locale)])}
      read={() => first}
      write={choose}
    />
  );
}

export function OtherLocales() {
  const [first, ...others] = locales.value;
  const [isTyping, setTyping] = useState(false);
  const remove = (locale: string) =>
    removing(t("localeRemoved", localeName(locale)), () =>
      setLocales([first, ...others.filter((other) => other !== locale)]),
    );
  return (
    <Setting path={["locales"]} label={t("locales")} hint={others.length ? t("localesHint") : undefined}>
      <div class="buttons chips">
        {others.map((locale) => (
          <span key={locale} class="chip">
            {localeName(locale)}
            <RemoveButton icon={X} label={t("removeKey", locale)} onClick={() => remove(locale)} />
          </span>
        ))}
        <select
          aria-label={t("addLocale")}
          value={isTyping ? BY_CODE : ""}
          onChange={({ currentTarget: { value } }) => {
            setTyping(value === BY_CODE);
            if (value && value !== BY_CODE) setLocales([...locales.value, value]);
          }}
        >
          <option value="">{t("addLocale")}</option>
          {OFFERED.filter((locale) => !locales.value.includes(locale)).map((locale) => (
            <option key={locale} value={locale}>
              {localeName(locale)}
            </option>
          ))}
          <option value={BY_CODE}>{t("anotherLocale")}</option>
        </select>
      </div>
      {isTyping && <LocaleByCode onAdded={() => setTyping(false)} />}
    </Setting>
  );
}

function canonical(tag: string): string | undefined {
  try {
    return Intl.getCanonicalLocales(tag.trim().replaceAll("_", "-"))[0];
  } catch {
    return undefined;
  }
}

function LocaleByCode({ onAdded }: { onAdded(): void }) {
  const [typed, setTyped] = useState("");
  const locale = canonical(typed);
  const add = () => {
    if (locale && !locales.value.includes(locale)) setLocales([...locales.value, locale]);
    onAdded();
  };
  return (
    <form class="spread bottom" onSubmit={submitting(add)}>
      <Typed code label={t("localeCode")} placeholder="en-AU" value={typed} onInput={setTyped} />
      <button type="submit" class="button" disabled={!locale}>
        {locale ? t("addNamed", localeName(locale)) : t("addLocale")}
      </button>
    </form>
  );
}

/** The form and the chat share one language, so each has this switch. A flow in one language needs none. */
export function LocaleSwitch({ onSwitch }: { onSwitch?(): void }) {
  if (locales.value.length < 2) return null;
  return (
    <Segments
      label={t("shownLocale")}
      value={shownLocale.value}
      options={locales.value.map((locale) => [locale, locale])}
      onChange={(locale) => {
        chosenLocale.value = locale;
        onSwitch?.();
      }}
    />
  );
}
