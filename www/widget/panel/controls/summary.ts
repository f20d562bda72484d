import type { FieldView, Message, Summary } from "../../../entries/index.js";
import type { Answer } from "../../conversation/answer.js";
import { type Edit, isSameRow } from "../../conversation/edits.js";
import { h, icon, set } from "../../dom.js";
import type { Words } from "../../words/index.js";
import { PENCIL, PLUS } from "../icons.js";
import { isEscape } from "../keys.js";
import { linked, unbroken } from "../text.js";
import { type Choice, choices } from "./choices.js";
import { type Editor, entry } from "./entry.js";
import { fileEntry, type Upload } from "./files.js";

/** New values, by row. */
type NewValues = Map<FieldView, unknown>;

export interface SummaryHandlers {
  /** Sends changes to the rows, in this order. */
  change(answers: Answer[]): void;
  /** Stores the changes that the conversation has not taken, so that they outlast a reload. */
  keep(edits: Edit[]): void;
  upload: Upload;
}

/** A longer value goes under its label, in the row's whole width. */
const LONG_VALUE = 36;

function choiceEditor(
  row: FieldView,
  initial: unknown,
  words: Words,
  choose: (value: unknown) => void,
): Editor {
  const listOf = (picked: Choice[]) => (picked.length ? picked.map(({ value }) => value) : null);
  let held = row.multiple ? initial : row.value;
  const element: HTMLElement = choices(
    {
      label: row.label,
      items: row.choices ?? [],
      toggled: row.multiple ? [initial].flat() : undefined,
      choose: (picked) => choose(row.multiple ? listOf(picked) : picked[0].value),
      onToggle(picked) {
        held = listOf(picked);
        element.dispatchEvent(new Event("input"));
      },
    },
    words,
  );
  const changedValue = () => (JSON.stringify(held) === JSON.stringify(row.value) ? undefined : held);
  return { element, changedValue, check: () => true };
}

/** A summary whose rows can be changed. Whatever stands in an open editor is sent with any save. */
export class SummaryForm {
  readonly nodes: Node[];
  readonly #words: Words;
  readonly #handlers: SummaryHandlers;
  readonly #buttons = new Map<FieldView, HTMLElement>();
  readonly #editors = new Map<FieldView, Editor>();
  /** The rows that changed, while changes to other steps are still to be sent. The next summary marks them too. */
  readonly #changedSoFar: FieldView[];
  #edits: Edit[];
  /** The first row of the latest save. */
  lastSaved: FieldView | undefined;
  /** The first row whose change was refused, or is still unsaved. */
  rowToMend: HTMLElement | undefined;

  /** `message` is the summary as text, which holds the links of its heading and its question. */
  constructor(
    { heading, rows, question }: Summary,
    message: Message,
    before: SummaryForm | undefined,
    edits: Edit[],
    words: Words,
    handlers: SummaryHandlers,
  ) {
    this.#words = words;
    this.#handlers = handlers;
    this.#edits = edits.filter((edit) =>
      rows.some((row) => isSameRow(row, edit) && row.display === edit.was),
    );
    const earlier = before ? before.#changedSoFar : [];
    const marked = rows.map((row) => ({
      ...row,
      previous: row.previous ?? earlier.find((one) => isSameRow(one, row))?.previous,
    }));
    this.#changedSoFar = this.#edits.some(({ refusal }) => !refusal) ? marked : [];
    const paragraph = (text: string, start: number) =>
      h("p", {}, ...(start < 0 ? [unbroken(text)] : linked(message, start, start + text.length)));
    this.nodes = [
      paragraph(heading, message.text.indexOf(heading)),
      h("div", { class: "summary", part: "summary" }, ...marked.map((row) => this.#row(row))),
      paragraph(question, message.text.lastIndexOf(question)),
    ].filter((node) => node.textContent);
  }

  /** The answers that save the open editors and `more`, or `undefined` if an editor has to be mended first. */
  save(more: NewValues = new Map()): Answer[] | undefined {
    const edits = new Map(more);
    for (const [row, editor] of this.#editors) {
      if (more.has(row)) continue;
      if (!editor.check()) return undefined;
      if (editor.changedValue() !== undefined) edits.set(row, editor.changedValue());
    }
    for (const [row, value] of edits) this.#keep(row, value);
    [this.lastSaved] = edits.keys();
    // The latest step goes first: a change may reopen its step, and after that only earlier ones can be changed.
    const steps = new Set([...this.#buttons.keys()].filter((row) => edits.has(row)).map(({ step }) => step));
    return [...steps].reverse().map((step) => {
      const ofStep = [...edits].filter(([row]) => row.step === step);
      return {
        reply: { step, values: Object.fromEntries(ofStep.map(([{ name }, value]) => [name, value])) },
      };
    });
  }

  buttonOf(row: FieldView | undefined): HTMLElement | undefined {
    return [...this.#buttons].find(([own]) => row && isSameRow(own, row))?.[1];
  }

  #editOf(row: FieldView): Edit | undefined {
    return this.#edits.find((edit) => isSameRow(edit, row));
  }

  /** Notes a row's new value, or with `undefined` that it has none. */
  #keep(row: FieldView, value: unknown): void {
    const { step, name, display: was, sensitive } = row;
    this.#edits = this.#edits.filter((edit) => !isSameRow(edit, row));
    if (value !== undefined) this.#edits.push({ step, name, was, value: sensitive ? undefined : value });
    this.#handlers.keep(this.#edits);
  }

  #row(row: FieldView): HTMLElement {
    const isEmpty = row.display == null;
    const label = this.#words[isEmpty ? "add" : "change"](row.label);
    const attributes = { part: "change", "aria-label": label, title: label, "aria-expanded": "false" };
    const button = h(
      "button",
      { type: "button", class: "icon", ...attributes },
      icon(isEmpty ? PLUS : PENCIL),
    );
    button.onclick = () => this.#toggle(row, button);
    this.#buttons.set(row, button);
    const { display, previous } = row;
    const edit = this.#editOf(row);
    const refusal = row.error ?? edit?.refusal;
    const isLong = display != null && (display.length > LONG_VALUE || display.includes("\n"));
    const element = h(
      "div",
      {
        class: ["row", isLong && "long", previous != null && "changed", refusal && "refused"]
          .filter(Boolean)
          .join(" "),
      },
      h("span", {}, unbroken(row.label)),
      h("b", { dir: "auto" }, display ?? "–"),
      button,
      previous != null && h("small", { class: "previous", dir: "auto" }, this.#words.was(previous)),
      refusal && h("small", { class: "refusal" }, unbroken(`${this.#words.notChanged} ${refusal}`)),
    );
    const isUnsaved =
      edit?.value != null && !refusal && (row.multiple || !(row.choices?.length || row.open || row.scale));
    if (isUnsaved) this.#open(row, button);
    if (isUnsaved || refusal) this.rowToMend ??= element;
    element.onkeydown = (event) => {
      if (!isEscape(event) || !this.#editors.has(row)) return;
      // Or the panel, or a dialog around it, would close too.
      event.preventDefault();
      event.stopPropagation();
      this.#toggle(row, button);
    };
    return element;
  }

  #toggle(row: FieldView, button: HTMLElement): void {
    const editor = this.#editors.get(row);
    if (editor) {
      this.#editors.delete(row);
      this.#keep(row, undefined);
      set(button, { "aria-expanded": "false" });
      button.focus();
      editor.element.remove();
      return;
    }
    const { element } = this.#open(row, button);
    element.querySelector<HTMLElement>("input:not([hidden]), textarea, button:not([tabindex='-1'])")?.focus();
    element.scrollIntoView({ block: "nearest" });
  }

  #open(row: FieldView, button: HTMLElement): Editor {
    const editor = this.#editor(row);
    this.#editors.set(row, editor);
    set(button, { "aria-expanded": "true" });
    button.parentNode?.append(editor.element);
    return editor;
  }

  #editor(row: FieldView): Editor {
    const choose = (value: unknown): void => this.#handlers.change(this.save(new Map([[row, value]])) ?? []);
    // A value that was refused is there to be mended, not typed again.
    const initial = this.#editOf(row)?.value ?? row.value;
    const editor = row.file
      ? fileEntry(row, initial, this.#words, choose, this.#handlers.upload)
      : (row.choices?.length ? choiceEditor : entry)(row, initial, this.#words, choose);
    editor.element.addEventListener("input", () => this.#keep(row, editor.changedValue()));
    editor.element.classList.add("editor");
    if (!row.required && row.display != null) {
      const remove = h("button", { type: "button", class: "button" }, this.#words.remove);
      remove.onclick = () => choose(null);
      editor.element.append(remove);
    }
    return editor;
  }
}
