import type { FieldView, Turn } from "../../../entries/index.js";
import { h, icon, set } from "../../dom.js";
import type { Answer } from "../../session/session.js";
import type { Words } from "../../words/index.js";
import { TICK } from "../icons.js";
import { choices } from "./choices.js";
import { entry, hasPicker } from "./entry.js";

/** The field that suggestions, pickers and the keyboard are about. */
export const fieldInFocus = (turn: Turn | undefined): FieldView | undefined =>
  turn?.state === "asking" ? turn.fields.find((field) => field.asked) : undefined;

/** Whether the turn asks to confirm the values, and not which of them to change. */
export const showsSummary = ({ state, suggestions }: Turn): boolean =>
  state === "confirming" && typeof suggestions[0]?.value === "boolean";

/** What the visitor can press to answer this turn, if anything. */
export function controlsFor(
  turn: Turn,
  words: Words,
  answer: (answer: Answer) => void,
): HTMLElement | undefined {
  const field = turn.fields.find(({ name }) => name === turn.suggestions[0]?.field);
  if (turn.suggestions.length) {
    return choices(
      {
        label: field?.label ?? words.options,
        items: turn.suggestions,
        toggled: field?.multiple ? [] : undefined,
        leading: showsSummary(turn),
        choose(picked) {
          const values = picked.map(({ value }) => value);
          const text = field?.multiple ? "" : picked[0].label;
          answer({ text, values: field && { [field.name]: field.multiple ? values : values[0] } });
        },
      },
      words,
    );
  }
  const focus = fieldInFocus(turn);
  if (!focus || !hasPicker(focus)) return undefined;
  return entry(focus, words, (value) => answer({ text: "", values: { [focus.name]: value } }));
}

/** The mark at the end of the log. A step that the visitor left, or that ran out of rounds, earns no tick. */
export function ending(turn: Turn, words: Words, restart: (() => void) | undefined): HTMLElement {
  const complete = !turn.error && (turn.status ?? 0) < 100;
  const mark = h("p", {}, complete && icon(TICK), complete ? words.complete : words.ended);
  const again = restart && h("button", { type: "button", class: "chip" }, words.restart);
  if (again) again.onclick = restart;
  return h("div", { class: "ending", part: "ending" }, mark, again);
}

/** What has no more to say once the question is answered. */
const LEFTOVERS = `.entry, .box, .button, small, .many .chip:not(.chosen, [aria-pressed="true"])`;

/** Retires answered controls. The choices stay in place, and so does whatever holds the focus. */
export function spend(controls: HTMLElement): void {
  controls.classList.add("spent");
  for (const node of [controls, ...controls.querySelectorAll(LEFTOVERS)]) {
    if (node.matches(LEFTOVERS) && !node.matches(":focus-within")) node.remove();
  }
  for (const control of controls.querySelectorAll("button, input")) {
    set(control, { "aria-disabled": "true", tabindex: -1, readonly: control.localName !== "button" });
  }
}
