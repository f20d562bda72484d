// The results page: it signs its reader in, and then shows one flow's results.
import { changeView } from "./address.js";
import { Api, explain, isUnauthorized, signIn } from "./api.js";
import { element, fill, select } from "./dom.js";
import { Overview } from "./overview.js";
import { recall, remember, SIGN_IN } from "./storage.js";
import { chooseLanguage, LANGUAGE_NAMES, language, t } from "./words/index.js";

let token = recall(SIGN_IN);
/** @type {Overview | undefined} */
let overview;

/** @type {(next: string | undefined, problem?: string) => void} */
function setToken(next, problem) {
  token = next;
  remember(SIGN_IN, next);
  paint(problem);
}

/** Paints the page, after signing in with the code of a link if the address has one. */
async function begin() {
  const code = new URLSearchParams(location.hash.slice(1)).get("sign-in");
  changeView({});
  if (!code) return paint();
  try {
    setToken(await signIn({ code }));
  } catch (error) {
    paint(isUnauthorized(error) ? t("usedLink") : explain(error));
  }
}

/** @type {(problem?: string) => void} */
function paint(problem) {
  overview?.stop();
  const api = token ? new Api(token) : undefined;
  overview = api && new Overview(api, () => setToken(undefined, t("signedOut")));
  document.documentElement.lang = language;
  document.title = `${t("results")} · askback`;
  document.body.replaceChildren(header(api), overview?.main ?? keyForm(problem));
  document.getElementById("key")?.focus();
}

/** @type {(api: Api | undefined) => HTMLElement} */
function header(api) {
  const languages = select(t("language"), LANGUAGE_NAMES, language, (code) => {
    chooseLanguage(code);
    paint();
    document.getElementById("language")?.focus();
  });
  languages.id = "language";
  function signOut() {
    // Offline, the token is still forgotten here.
    api?.signOut().catch(() => {});
    setToken(undefined);
  }
  return element(
    "header",
    { class: "bar" },
    element(
      "h1",
      {},
      element("img", { src: "icon.svg", alt: "" }),
      element("b", {}, "askback "),
      element("span", {}, t("results")),
    ),
    overview?.flowChoice,
    element(
      "div",
      { class: "end" },
      api && element("a", { href: "../preview/" }, t("editor")),
      languages,
      api && element("button", { click: signOut }, t("signOut")),
    ),
  );
}

/** @type {(problem?: string) => HTMLElement} */
function keyForm(problem) {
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
    try {
      setToken(await signIn({ key: box.value.trim() }));
    } catch (error) {
      fill(alert, isUnauthorized(error) ? t("wrongKey") : explain(error));
    }
  }
  return element(
    "main",
    { class: "sign-in" },
    element(
      "form",
      { class: "card", submit },
      element("label", { for: "key" }, t("key")),
      box,
      element("p", { id: "key-hint", class: "hint" }, t("keyHint")),
      alert,
      element("button", { class: "primary" }, t("open")),
    ),
  );
}

addEventListener("popstate", () =>
  location.hash.includes("sign-in=") ? begin() : overview?.followAddress(),
);
addEventListener("storage", () => {
  if (recall(SIGN_IN) === token) return;
  token = recall(SIGN_IN);
  paint();
});
begin();
