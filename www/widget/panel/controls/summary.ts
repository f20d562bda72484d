import type { FieldView, Message, Summary } from "../../../entries/index.js";
import { h, icon, set } from "../../dom.js";
import type { Answer } from "../../session/answer.js";
import type { Words } from "../../words/index.js";
import { PENCIL, PLUS } from "../icons.js";
import { isEscape } from "../keys.js";
import { linked, unbroken } from "../text.js";
import { type Choice, choices } from "./choices.js";
import { type Editor, entry } from "./entry.js";

/** New values, by row. */
type Edits = Map<FieldView, unknown>;

const isSameRow = (one: FieldView, other: FieldView): boolean =>
  one.step === other.step && one.name === other.name;

function choiceEditor(row: FieldView, words: Words, choose: (value: unknown) => void): Editor {
  const listOf = (picked: Choice[]) => (picked.length ? picked.map(({ value }) => value) : null);
  let toggledTo: unknown;
  const element = choices(
    {
      label: row.label,
      items: row.choices ?? [],
      toggled: row.multiple ? [row.value].flat() : undefined,
      choose: (picked) => choose(row.multiple ? listOf(picked) : picked[0].value),
      onToggle(picked) {
        const value = listOf(picked);
        toggledTo = JSON.stringify(value) === JSON.stringify(row.value) ? undefined : value;
      },
    },
    words,
  );
  return { element, changedValue: () => toggledTo, check: () => true };
}

/** A summary whose rows can be changed. Whatever stands in an open editor is sent with any save. */
export class SummaryForm {
  readonly nodes: Node[];
  readonly #words: Words;
  readonly #send: (answers: Answer[]) => void;
  readonly #buttons = new Map<FieldView, HTMLElement>();
  readonly #editors = new Map<FieldView, Editor>();
  /** What the summary before this one sent, and what this one has sent. */
  readonly #earlier: Edits;
  #sent: Edits = new Map();

  /** `message` is the summary as text, which holds the links of its heading and its question. */
  constructor(
    { heading, rows, question }: Summary,
    message: Message,
    before: SummaryForm | undefined,
    words: Words,
    send: (answers: Answer[]) => void,
  ) {
    this.#words = words;
    this.#send = send;
    this.#earlier = before ? before.#sent : new Map();
    const paragraph = (text: string, start: number) =>
      h("p", {}, ...(start < 0 ? [unbroken(text)] : linked(message, start, start + text.length)));
    this.nodes = [
      paragraph(heading, message.text.indexOf(heading)),
      h("div", { class: "summary", part: "summary" }, ...rows.map((row) => this.#row(row))),
      paragraph(question, message.text.lastIndexOf(question)),
    ].filter((node) => node.textContent);
  }

  /** The answers that save the open editors and `more`, or `undefined` if an editor has to be mended first. */
  save(more: Edits = new Map()): Answer[] | undefined {
    const edits = new Map(more);
    for (const [row, editor] of this.#editors) {
      if (more.has(row)) continue;
      if (!editor.check()) return undefined;
      if (editor.changedValue() !== undefined) edits.set(row, editor.changedValue());
    }
    this.#sent = edits;
    // The latest step goes first: a change may reopen its step, and after that only earlier ones can be changed.
    const steps = new Set([...this.#buttons.keys()].filter((row) => edits.has(row)).map(({ step }) => step));
    return [...steps].reverse().map((step) => {
      const ofStep = [...edits].filter(([row]) => row.step === step);
      return {
        reply: { step, values: Object.fromEntries(ofStep.map(([{ name }, value]) => [name, value])) },
      };
    });
  }

  /** The button of the row that was changed in the summary before this one. */
  get buttonOfLastEdit(): HTMLElement | undefined {
    const [edited] = this.#earlier.keys();
    return [...this.#buttons].find(([row]) => edited && isSameRow(row, edited))?.[1];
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
    const cells = [h("span", {}, unbroken(row.label)), h("b", { dir: "auto" }, row.display ?? "–"), button];
    const element = h("div", { class: row.error ? "row refused" : "row" }, ...cells);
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
    const wasOpen = this.#editors.delete(row);
    set(button, { "aria-expanded": `${!wasOpen}` });
    if (wasOpen) {
      button.focus();
      button.nextSibling?.remove();
      return;
    }
    const editor = this.#editor(row);
    this.#editors.set(row, editor);
    button.after(editor.element);
    editor.element.querySelector<HTMLElement>("input, textarea, button")?.focus();
    editor.element.scrollIntoView({ block: "nearest" });
  }

  #editor(row: FieldView): Editor {
    const choose = (value: unknown): void => this.#send(this.save(new Map([[row, value]])) ?? []);
    // A value that was just refused is there to be mended, not typed again.
    const refused = row.error ? [...this.#earlier].find(([edited]) => isSameRow(edited, row)) : undefined;
    const editor = row.choices?.length
      ? choiceEditor(row, this.#words, choose)
      : entry(row, refused?.[1] ?? row.value, this.#words, choose);
    editor.element.classList.add("editor");
    if (!row.required && row.display != null) {
      const remove = h("button", { type: "button", class: "button" }, this.#words.remove);
      remove.onclick = () => choose(null);
      editor.element.append(remove);
    }
    return editor;
  }
}
