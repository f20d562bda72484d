import type { Action } from "../../entries/index.js";
import { h, icon } from "../dom.js";
import type { Answer } from "../session/answer.js";
import type { Words } from "../words/index.js";
import { refuseSpent } from "./controls/question.js";
import { BACK, PERSON, SKIP } from "./icons.js";

const ICONS: [Action, string][] = [
  ["back", BACK],
  ["skip", SKIP],
  ["handoff", PERSON],
];

/** The row above the text box, with what the visitor may do in place of answering. */
export class Actions {
  readonly element = h("div", { class: "actions" });
  readonly #buttons = ICONS.map(([action, outline]) => {
    const label = h("span");
    const button = h(
      "button",
      { type: "button", class: "button", part: `action ${action}` },
      icon(outline),
      label,
    );
    return { action, label, button };
  });

  constructor(answer: (answer: Answer) => void) {
    this.element.addEventListener("click", refuseSpent, true);
    for (const { action, button } of this.#buttons) {
      button.onclick = () => answer({ reply: { action } });
      this.element.append(button);
    }
  }

  /** Returns whether it hid the button that had the focus. */
  paint(open: Action[], words: Words): boolean {
    const losesFocus = this.#buttons.some(
      ({ action, button }) => button.matches(":focus") && !open.includes(action),
    );
    this.element.hidden = !open.length;
    for (const { action, label, button } of this.#buttons) {
      button.hidden = !open.includes(action);
      label.textContent = words[action];
    }
    return losesFocus;
  }
}
