import type { FieldView } from "../../../entries/index.js";
import { h, icon, set } from "../../dom.js";
import type { Answer } from "../../session/session.js";
import type { Words } from "../../words/index.js";
import { PENCIL } from "../icons.js";
import { choices } from "./choices.js";
import { entry } from "./entry.js";

function editor(field: FieldView, words: Words, choose: (value: unknown) => void): HTMLElement {
  if (!field.choices?.length) return entry(field, words, choose);
  return choices(
    {
      label: field.label,
      items: field.choices,
      toggled: field.multiple ? [field.value].flat() : undefined,
      choose: (picked) => choose(field.multiple ? picked.map(({ value }) => value) : picked[0].value),
    },
    words,
  );
}

function row(
  field: FieldView,
  [name, value]: Line,
  words: Words,
  answer: (answer: Answer) => void,
): HTMLElement {
  const label = words.change(field.label);
  const attributes = { "aria-label": label, title: label, "aria-expanded": "false" };
  const change = h("button", { type: "button", class: "icon", part: "change", ...attributes }, icon(PENCIL));
  let open: HTMLElement | undefined;
  const toggle = () => {
    open?.remove();
    open = open ? undefined : editor(field, words, choose);
    set(change, { "aria-expanded": `${Boolean(open)}` });
    if (!open) return change.focus();
    change.after(open);
    open.querySelector<HTMLElement>("input, textarea, button")?.focus();
    open.scrollIntoView({ block: "nearest" });
  };
  const choose = (chosen: unknown) => {
    toggle();
    answer({ text: "", values: { [field.name]: chosen } });
  };
  change.onclick = toggle;
  return h("div", { class: "row" }, h("span", {}, name), h("b", {}, value), change);
}

/** A field's line of the summary: its label with the colon, and its value. */
type Line = [name: string, value: string];

/** Finds the line "label: value", whose value may go on for several lines. */
function locate(text: string, field: FieldView): { before: string; line: Line; after: string } | undefined {
  const label = field.label.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
  const found = new RegExp(`^(?:[-•] )?(${label}\\s?[:：] ?)(.*)`, "mu").exec(text);
  if (!found) return undefined;
  const [whole, name = "", rest = ""] = found;
  const start = found.index + whole.length - rest.length;
  const value = field.display && text.startsWith(field.display, start) ? field.display : rest;
  return { before: text.slice(0, found.index), line: [name, value], after: text.slice(start + value.length) };
}

/** The confirmation message, with its lines made into rows that can be changed. */
export function summary(
  text: string,
  fields: FieldView[],
  words: Words,
  answer: (answer: Answer) => void,
): Node[] {
  const rows = h("div", { class: "summary", part: "summary" });
  let lead: string | undefined;
  let rest = text;
  for (const field of fields) {
    const found = locate(rest, field);
    if (found) {
      lead ??= found.before;
      if (rows.firstChild && found.before.trim()) rows.append(h("p", {}, found.before.trim()));
      rest = found.after;
    }
    // A flow may word the confirmation its own way, and the values must still be at hand.
    const line: Line | undefined = found?.line ?? (field.display ? [field.label, field.display] : undefined);
    if (line) rows.append(row(field, line, words, answer));
  }
  const paragraph = (prose: string) => (prose.trim() ? [h("p", {}, prose.trim())] : []);
  return lead === undefined ? [...paragraph(text), rows] : [...paragraph(lead), rows, ...paragraph(rest)];
}
