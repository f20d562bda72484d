// The buttons or the picker under an open question.
import type { FieldView, Suggestion, Turn } from "../../../entries/index.js";
import { type Answer, fieldInFocus, MASK } from "../../conversation/answer.js";
import { h, set } from "../../dom.js";
import type { Words } from "../../words/index.js";
import { choices } from "./choices.js";
import { entry, hasPicker } from "./entry.js";

function suggested(turn: Turn, words: Words, answer: (answer: Answer) => void): HTMLElement {
  const fieldOf = (suggestion?: Suggestion) => turn.fields.find(({ name }) => name === suggestion?.field);
  const first = fieldOf(turn.suggestions[0]);
  // The readings of a question asked back exclude each other, even for a field that takes a list.
  const toggled = first?.multiple && turn.prompt !== "askedBack" ? [] : undefined;
  function choose(picked: [Suggestion, ...Suggestion[]]): void {
    const [{ label, value }] = picked;
    const field = fieldOf(picked[0]);
    const reply = field
      ? { values: { [field.name]: toggled ? picked.map((one) => one.value) : value } }
      : label;
    answer({ reply, label: toggled ? undefined : field?.sensitive ? MASK : label });
  }
  const label = first?.label ?? words.options;
  return choices(
    { label, items: turn.suggestions, toggled, leading: turn.prompt === "summary", choose },
    words,
  );
}

function hasOwnControl(field: FieldView, { suggestions, prompt, actions }: Turn): boolean {
  // After repeated misses, any field has one, unless its choices are on show.
  if (actions.includes("stop")) return !suggestions.length || prompt === "askedBack" || hasPicker(field);
  // The nearest open times are only a few of them.
  if (field.open && prompt !== "askedBack") return true;
  return !suggestions.length && (hasPicker(field) || Boolean(field.scale));
}

/** A control whose value is taken with no reading. */
function ownControl(
  field: FieldView,
  turn: Turn,
  words: Words,
  answer: (answer: Answer) => void,
): HTMLElement {
  // A calendar opens at the month of the nearest open time.
  const initial = field.value ?? (field.open && turn.suggestions[0]?.value);
  return entry(field, initial, words, (value) => answer({ reply: { values: { [field.name]: value } } }))
    .element;
}

/** What the visitor can press to answer this turn, if anything. */
export function controlsFor(
  turn: Turn,
  words: Words,
  answer: (answer: Answer) => void,
): HTMLElement | undefined {
  const focus = fieldInFocus(turn);
  const buttons = turn.suggestions.length ? suggested(turn, words, answer) : undefined;
  const own = focus && hasOwnControl(focus, turn) ? ownControl(focus, turn, words, answer) : undefined;
  const controls = buttons ?? own;
  if (buttons && own) buttons.append(own);
  if (turn.prompt === "summary") controls?.classList.add("confirming");
  // An empty picker, or a question about several fields, does not say which field the controls fill.
  const isUnclear =
    focus &&
    ((own && !focus.scale) ||
      hasPicker(focus) ||
      turn.fields.some((field) => field.asked && field !== focus));
  if (isUnclear && turn.prompt !== "askedBack") {
    controls?.prepend(h("small", { class: "caption", "aria-hidden": "true" }, focus.label));
  }
  return controls;
}

/** What has no more to say once the question is answered. */
const LEFTOVERS = `.entry, .calendar, .box, .button, small:not(.previous), .many .chip:not(.chosen, [aria-pressed="true"])`;

/** Retires answered controls. The choices stay in place, and so does whatever holds the focus. */
export function spend(controls: HTMLElement): void {
  controls.classList.add("spent");
  for (const editor of controls.querySelectorAll(".editor")) editor.remove();
  for (const node of [controls, ...controls.querySelectorAll(LEFTOVERS)]) {
    if (node.matches(LEFTOVERS) && !node.matches(":focus-within")) node.remove();
  }
  for (const control of controls.querySelectorAll("button, input")) {
    const readonly = control.localName !== "button";
    set(control, { "aria-disabled": "true", "aria-expanded": false, tabindex: -1, readonly });
  }
}

/**
 * Stops a press on a spent control or during a wait, and the second click of a double click: a reply
 * settled in the browser is instant, so that click could land on a button of the next question.
 */
export function refuseSpent(event: Event): void {
  const control = (event.target as Element).closest("button, form");
  const repeated =
    event instanceof MouseEvent && event.detail > 1 && !control?.matches("[aria-pressed], .repeatable");
  if (control && (repeated || control.closest(".spent, .waiting"))) {
    event.preventDefault();
    event.stopPropagation();
  }
}
