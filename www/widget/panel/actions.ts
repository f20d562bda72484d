import type { Action } from "../../entries/index.js";
import type { Answer } from "../conversation/answer.js";
import { h, icon } from "../dom.js";
import type { Words } from "../words/index.js";
import { refuseSpent } from "./controls/question.js";
import { BACK, CLOSE, PERSON, SEND, SKIP } from "./icons.js";

/** Each action's icon, and the name of its part and its label. The text box's button is already `send`. */
const BUTTONS = [
  ["back", BACK, "back"],
  ["skip", SKIP, "skip"],
  ["send", SEND, "finish"],
  ["stop", CLOSE, "stop"],
  ["handoff", PERSON, "handoff"],
] as const satisfies [Action, string, keyof Words][];

/** The row above the text box, with what the visitor may do in place of answering. */
export class Actions {
  readonly element = h("div", { class: "actions" });
  readonly #buttons = BUTTONS.map(([action, outline, name]) => {
    const label = h("span");
    const button = h(
      "button",
      { type: "button", class: "button", part: `action ${name}` },
      icon(outline),
      label,
    );
    return { action, name, label, button };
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
    for (const { action, name, label, button } of this.#buttons) {
      button.hidden = !open.includes(action);
      label.textContent = words[name];
    }
    return losesFocus;
  }
}
