import type { Turn } from "../../entries/index.js";
import { BUBBLE, h, icon, set } from "../dom.js";
import type { Words } from "../words/index.js";
import { CLOSE, RESTART } from "./icons.js";

/** The heading, the progress, and the buttons that restart and close. */
export class Header {
  readonly restart = h("button", { type: "button", class: "icon", part: "restart" }, icon(RESTART));
  readonly close = h("button", { type: "button", class: "icon", part: "close" }, icon(CLOSE));
  readonly #heading = h("strong");
  readonly #status = h("span");
  readonly #progress = h("div", { class: "progress", part: "progress", role: "progressbar" });
  readonly element = h(
    "div",
    { class: "header", part: "header" },
    h("div", { class: "avatar" }, h("slot", { name: "avatar" }, icon(BUBBLE))),
    h("div", { class: "title" }, this.#heading, this.#status),
    this.restart,
    this.close,
    this.#progress,
  );

  paint(heading: string, turn: Turn | undefined, words: Words): void {
    const { answered = 0, total = 0 } = turn?.progress ?? {};
    const progress = words.progress(answered, total);
    // With none left to answer, it is an agent that asks, and nobody knows how much more.
    const isCounting = answered < total;
    const asking = answered && isCounting ? progress : words.ready;
    this.#heading.textContent = heading;
    const done = turn?.error?.retryable ? asking : words.ended;
    this.#status.textContent = { asking, confirming: words.review, done }[turn?.state ?? "asking"];
    set(this.#progress, {
      hidden: !total || (turn?.state === "asking" && !isCounting),
      "aria-label": progress,
      "aria-valuenow": answered,
      "aria-valuemax": total,
    });
    this.#progress.style.setProperty("--_filled", `${answered / (total || 1)}`);
    set(this.restart, { "aria-label": words.restart, title: words.restart });
    set(this.close, { "aria-label": words.close, title: words.close });
  }
}
