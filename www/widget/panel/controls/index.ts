import type { FieldView, Suggestion, Turn } from "../../../entries/index.js";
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

function suggested(turn: Turn, words: Words, answer: (answer: Answer) => void): HTMLElement {
  const field = turn.fields.find(({ name }) => name === turn.suggestions[0]?.field);
  function choose(picked: [Suggestion, ...Suggestion[]]): void {
    const values = picked.map(({ value }) => value);
    if (field?.multiple) answer({ text: "", values: { [field.name]: values } });
    else answer({ text: picked[0].label, values: field && { [field.name]: values[0] } });
  }
  const label = field?.label ?? words.options;
  const toggled = field?.multiple ? [] : undefined;
  return choices({ label, items: turn.suggestions, toggled, leading: showsSummary(turn), choose }, words);
}

/** What the visitor can press to answer this turn, if anything. */
export function controlsFor(
  turn: Turn,
  words: Words,
  answer: (answer: Answer) => void,
): HTMLElement | undefined {
  const focus = fieldInFocus(turn);
  const picker = () =>
    focus && hasPicker(focus)
      ? entry(focus, words, (value) => answer({ text: "", values: { [focus.name]: value } }))
      : undefined;
  const controls = turn.suggestions.length ? suggested(turn, words, answer) : picker();
  // An empty picker, or a question about several fields, does not say which field the controls fill.
  if (focus && (hasPicker(focus) || turn.fields.some((field) => field.asked && field !== focus))) {
    controls?.prepend(h("small", { class: "caption", "aria-hidden": "true" }, focus.label));
  }
  return controls;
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
