// The results page: it asks for the API key, and then shows one flow's results.
import { Api, explain, RequestError } from "./api.js";
import { element, fill, select } from "./dom.js";
import { Overview } from "./overview.js";
import { recall, remember } from "./storage.js";
import { chooseLanguage, LANGUAGE_NAMES, language, t } from "./words/index.js";

let key = recall("key");
/** @type {Overview | undefined} */
let overview;

/** Takes a key out of the address bar, where it would be copied and kept in the history. */
function takeKeyFromAddress() {
  const given = new URLSearchParams(location.hash.slice(1)).get("key");
  if (!given) return false;
  history.replaceState(null, "", location.pathname + location.search);
  keep(given);
  return true;
}

/** @type {(given: string | undefined) => void} */
function keep(given) {
  key = given;
  remember("key", given ?? "");
}

/** @type {(problem?: string) => void} */
function signOut(problem) {
  keep(undefined);
  paint(problem);
}

/** @type {(problem?: string) => void} */
function paint(problem) {
  overview?.stop();
  overview = key ? new Overview(new Api(key), () => signOut(t("wrongKey")), overview?.days) : undefined;
  document.documentElement.lang = language;
  document.title = `${t("results")} · askback`;
  document.body.replaceChildren(header(), overview?.main ?? signIn(problem));
  document.getElementById("key")?.focus();
}

/** @returns {HTMLElement} */
function header() {
  const languages = select(t("language"), LANGUAGE_NAMES, language, (code) => {
    chooseLanguage(code);
    paint();
    document.getElementById("language")?.focus();
  });
  languages.id = "language";
  return element(
    "header",
    { class: "bar" },
    element(
      "h1",
      {},
      element("img", { src: "icon.svg", alt: "" }),
      "askback ",
      element("span", {}, t("results")),
    ),
    overview?.flowChoice,
    element(
      "div",
      { class: "end" },
      languages,
      overview && element("button", { click: () => signOut() }, t("signOut")),
    ),
  );
}

/** @type {(problem?: string) => HTMLElement} */
function signIn(problem) {
  const box = element("input", {
    id: "key",
    type: "password",
    required: true,
    autocomplete: "current-password",
    "aria-describedby": "key-hint",
  });
  const alert = element("p", { class: "bad", role: "alert" }, problem);
  /** @type {(event: Event) => Promise<void>} */
  async function submit(event) {
    event.preventDefault();
    const given = box.value.trim();
    try {
      await new Api(given).flows(language);
      keep(given);
      paint();
    } catch (error) {
      fill(alert, error instanceof RequestError && error.status === 401 ? t("wrongKey") : explain(error));
    }
  }
  return element(
    "main",
    { class: "sign-in" },
    element(
      "form",
      { class: "card", submit },
      element("label", { for: "key" }, t("apiKey")),
      box,
      element("p", { id: "key-hint", class: "hint" }, t("keyHint")),
      alert,
      element("button", { class: "primary" }, t("open")),
    ),
  );
}

takeKeyFromAddress();
addEventListener("hashchange", () => takeKeyFromAddress() && paint());
paint();
