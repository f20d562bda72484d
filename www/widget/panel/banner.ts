import type { AskbackError } from "../../entries/index.js";
import { h, icon } from "../dom.js";
import type { Words } from "../words/index.js";
import { WARNING } from "./icons.js";

/** What the visitor is told of an error, and what they can do about it. */
interface Explanation {
  text: string;
  remedy?: "retry" | "carryOn" | "reload";
  /** What else to show when only the site can help: its fallback content, or that and the cause. */
  shows?: "fallback" | "cause";
}

/** Such as "in 40 seconds" or "in 3 hours", rounded up. */
function whenAfter(milliseconds: number, language: string): string {
  const format = new Intl.RelativeTimeFormat(language);
  const seconds = Math.ceil(milliseconds / 1000);
  const minutes = Math.ceil(seconds / 60);
  if (seconds < 90) return format.format(seconds, "second");
  return minutes < 90 ? format.format(minutes, "minute") : format.format(Math.ceil(minutes / 60), "hour");
}

export function explain({ code, retryAfterMs }: AskbackError, hasToken: boolean, words: Words): Explanation {
  switch (code) {
    case "unavailable":
    case "busy":
      return {
        text: retryAfterMs ? words.wait(whenAfter(retryAfterMs, words.lang)) : words.offline,
        remedy: "retry",
      };
    case "outdated":
      return { text: words.outdated, remedy: "reload" };
    case "wasm_missing":
    case "crashed":
      // After an upgrade, the wasm may be gone or no longer fit the page's scripts.
      return { text: words.broken, remedy: "reload", shows: "cause" };
    case "too_long":
    case "too_large":
      return { text: words.tooLong };
    case "flow_changed":
    case "invalid_snapshot":
      return { text: words.changed, remedy: "carryOn" };
    case "unknown_run":
      // A token names one run, and only the site's backend can create another.
      return hasToken
        ? { text: words.expired, shows: "fallback" }
        : { text: words.expired, remedy: "carryOn" };
    case "origin_not_allowed":
      return { text: words.forbidden, remedy: "retry", shows: "cause" };
    case "wasm_blocked":
      return { text: words.wasmBlocked, shows: "cause" };
    default:
      return { text: words.broken, remedy: "retry", shows: "cause" };
  }
}

type Button = [label: string, act: () => void];

/** The strip above the text box, for an error or a question about the chat itself. */
export class Banner {
  readonly element = h("div", { role: "alert" });

  hide(): void {
    this.element.replaceChildren();
  }

  /** `cause` is the engine's own message, which is in English and meant for the site's developer. */
  error({ text, shows }: Explanation, remedy: Button | undefined, cause?: string): void {
    const prose = h(
      "div",
      {},
      h("p", {}, text),
      shows && h("slot"),
      shows === "cause" && h("small", { lang: "en" }, cause),
    );
    const retry = remedy && button(remedy, { part: "retry" });
    this.element.replaceChildren(
      h("div", { class: "banner danger", part: "error" }, icon(WARNING), prose, retry),
    );
  }

  /** Tells of something that needs nothing done. */
  note(text: string): void {
    this.element.replaceChildren(h("div", { class: "banner" }, h("div", {}, text)));
  }

  /** Asks before something that cannot be undone, and puts the focus on the safe answer. */
  confirm(question: string, yes: Button, no: Button): void {
    const safe = button(no);
    const main = button(yes, { class: "button main" });
    this.element.replaceChildren(h("div", { class: "banner question" }, h("div", {}, question), safe, main));
    safe.focus();
  }
}

function button([label, act]: Button, attributes = {}): HTMLElement {
  const element = h("button", { type: "button", class: "button", ...attributes }, label);
  element.onclick = act;
  return element;
}
