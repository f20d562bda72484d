import { h } from "../dom.js";

/** How long a text stays: enough for a screen reader to queue it, too short to be met twice when browsing. */
const LINGER_MS = 1000;

/** The live region. It stands apart from the log, so that restoring or repainting the log says nothing. */
export class Announcer {
  readonly element = h("div", { class: "unseen", "aria-live": "polite" });

  say(text: string): void {
    const line = this.element.appendChild(h("p", {}, text));
    setTimeout(() => line.remove(), LINGER_MS);
  }
}
