import type { FieldView } from "../../../entries/index.js";
import { h } from "../../dom.js";
import type { Words } from "../../words/index.js";

/** The native picker of each type that has one. */
const PICKERS: Partial<Record<FieldView["type"], string>> = {
  date: "date",
  time: "time",
  datetime: "datetime-local",
};

interface Keyboard {
  inputmode: string;
  autocomplete: string;
  /** Whether it has digits only. */
  keypad?: true;
}

/** By format, else by type. */
const KEYBOARDS: Record<string, Keyboard> = {
  integer: { inputmode: "numeric", autocomplete: "off", keypad: true },
  number: { inputmode: "decimal", autocomplete: "off", keypad: true },
  phone: { inputmode: "tel", autocomplete: "tel", keypad: true },
  email: { inputmode: "email", autocomplete: "email" },
  url: { inputmode: "url", autocomplete: "url" },
};

export const hasPicker = (field: FieldView): boolean => field.type in PICKERS;

export const keyboardFor = (field: FieldView | undefined): Keyboard =>
  KEYBOARDS[field?.format ?? field?.type ?? ""] ?? { inputmode: "text", autocomplete: "off" };

/** A value as an `<input>` takes it. Seconds are left out, or the picker would ask for them. */
function toControl(field: FieldView, value: unknown): string | undefined {
  if (value == null) return undefined;
  // An input drops line breaks, which would join the words around them.
  if (!hasPicker(field)) return `${value}`.replace(/[\r\n]+/g, " ");
  return `${value}`.replace(" ", "T").replace(/(\d\d:\d\d):\d\d$/, "$1");
}

function fromControl(field: FieldView, input: HTMLInputElement): string | number {
  if (input.type === "number") return input.valueAsNumber;
  if (!hasPicker(field)) return input.value;
  return input.value.replace("T", " ").replace(/(?<!:)\d\d:\d\d$/, "$&:00");
}

/** A native control for one field, with a button. The core judges the value, and words any refusal. */
export function entry(field: FieldView, words: Words, choose: (value: unknown) => void): HTMLElement {
  const numeric = field.type === "integer" || field.type === "number";
  const { inputmode, autocomplete } = keyboardFor(field);
  const input = h("input", {
    class: "box",
    part: hasPicker(field) && "picker",
    type: PICKERS[field.type] ?? (numeric ? "number" : "text"),
    step: numeric && "any",
    inputmode: field.type === "string" && inputmode,
    autocomplete,
    "aria-label": field.label,
    value: toControl(field, field.value),
    min: toControl(field, field.min),
    max: toControl(field, field.max),
  });
  const submit = h("button", { class: "button main", part: "submit" }, words.submit);
  const form = h("form", { class: "entry", novalidate: true }, input, submit);
  form.onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) choose(fromControl(field, input));
    else input.focus();
  };
  return form;
}
