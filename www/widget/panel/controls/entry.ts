import type { FieldView } from "../../../entries/index.js";
import { h } from "../../dom.js";
import type { Words } from "../../words/index.js";
import { keyboardFor } from "../keyboard.js";
import { submitOnEnter } from "../keys.js";
import { calendar } from "./calendar.js";
import { scale } from "./scale.js";

/** The native picker of each type that has one. */
const PICKERS: Partial<Record<FieldView["type"], string>> = {
  date: "date",
  time: "time",
  datetime: "datetime-local",
};

export const hasPicker = (field: FieldView): boolean => field.type in PICKERS;

/** Past this many characters, a text is easier to edit on several lines. */
const LONG_TEXT = 40;

/** A value as a control takes it. Seconds are left out, or the picker would ask for them. */
function toControl(field: FieldView, value: unknown): string {
  const text = `${value ?? ""}`;
  return hasPicker(field) ? text.replace(" ", "T").replace(/(\d\d:\d\d):\d\d$/, "$1") : text;
}

function fromControl(field: FieldView, { type, value }: Control): string | number | null {
  if (!value.trim()) return null;
  if (type === "number") return Number(value);
  return hasPicker(field) ? value.replace("T", " ").replace(/(?<!:)\d\d:\d\d$/, "$&:00") : value;
}

type Control = HTMLInputElement | HTMLTextAreaElement;

function controlFor(field: FieldView, text: string): Control {
  const { attributes } = keyboardFor(field);
  const common = { class: "box", "aria-label": field.label, required: field.required };
  const isNumeric = field.type === "integer" || field.type === "number";
  const isProse =
    field.verbatim ||
    ((!field.format || `${field.format}` === "address") && (text.length > LONG_TEXT || /[\r\n]/.test(text)));
  if (field.sensitive && !hasPicker(field)) {
    return h("input", { ...common, ...attributes, type: "password" });
  }
  if (isProse) return h("textarea", { ...common, ...attributes, rows: 4, dir: "auto" });
  return h("input", {
    ...common,
    part: hasPicker(field) && "picker",
    type: PICKERS[field.type] ?? (isNumeric ? "number" : "text"),
    step: isNumeric && "any",
    ...(field.type === "string" && attributes),
    min: toControl(field, field.min) || undefined,
    max: toControl(field, field.max) || undefined,
  });
}

/** Controls that take a field's value. */
export interface Editor {
  element: HTMLElement;
  /** What it holds, or `undefined` if that is still the field's value. `null` removes the value. */
  changedValue(): unknown;
  /** Whether what it holds can be sent. If not, it tells the visitor why. */
  check(): boolean;
}

/**
 * A native control for one field, which starts at `initial`, with a button. The core judges the value, and words any
 * refusal.
 */
export function entry(
  field: FieldView,
  initial: unknown,
  words: Words,
  choose: (value: unknown) => void,
): Editor {
  // These answer at a press, so they never hold an unsaved value.
  const element = field.open
    ? calendar(field, field.open, initial, words, choose)
    : field.scale && scale(field, words, choose);
  if (element) return { element, changedValue: () => undefined, check: () => true };
  const control = controlFor(field, toControl(field, initial));
  // Read back from the control, which has its own way to write line breaks.
  control.value = toControl(field, field.value);
  const held = control.value;
  control.value = toControl(field, initial);
  const isChanged = () => control.value !== held || control.validity.badInput;
  const isUnusable = () => control.validity.badInput || control.validity.valueMissing;
  const check = () => !(isChanged() && isUnusable()) || control.reportValidity();

  const submit = h("button", { class: "button main", part: "submit" }, words.submit);
  const form = h("form", { class: "entry", novalidate: true }, control, submit);
  form.onsubmit = (event) => {
    event.preventDefault();
    const value = fromControl(field, control);
    if (!check()) return;
    if (value === null && !isChanged()) control.focus();
    else choose(value);
  };
  if (control instanceof HTMLTextAreaElement)
    submitOnEnter(
      control,
      () => form.requestSubmit(),
      () => true,
    );
  return {
    element: form,
    check,
    changedValue: () => (isChanged() ? fromControl(field, control) : undefined),
  };
}
