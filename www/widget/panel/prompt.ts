import type { FieldView, RepliedTurn, Turn } from "../../entries/index.js";
import { type Answer, fieldInFocus } from "../conversation/answer.js";
import { type Edit, isSameRow } from "../conversation/edits.js";
import type { Words } from "../words/index.js";
import { tick } from "./controls/choices.js";
import { ending } from "./controls/ending.js";
import { fileEntry } from "./controls/files.js";
import { controlsFor, spend } from "./controls/question.js";
import { SummaryForm, type SummaryHandlers } from "./controls/summary.js";
import type { Log } from "./log.js";

/** What the panel does for a prompt. */
export interface PromptHandlers extends SummaryHandlers {
  /** An answer to the question. */
  answer(answer: Answer): void;
  /** Puts the focus on the text box. */
  focus(): void;
}

/** The controls of the open turn, at the end of the log. */
export class Prompt {
  /** The open summary, if the turn is one. */
  summary: SummaryForm | undefined;
  readonly #log: Log;
  readonly #handlers: PromptHandlers;
  #controls: HTMLElement[] = [];

  constructor(log: Log, handlers: PromptHandlers) {
    this.#log = log;
    this.#handlers = handlers;
  }

  /** Retires the last turn's controls, and shows this turn's. */
  show(turn: RepliedTurn | undefined, edits: Edit[], words: Words, restart: (() => void) | undefined): void {
    const before = this.summary;
    const wasEditing = this.#controls.some((controls) => controls.querySelector(".summary:focus-within"));
    for (const controls of this.#controls.splice(0)) {
      if (turn?.ignored) tick(controls, this.#answerAfter(controls));
      spend(controls);
    }
    this.summary = undefined;
    const [last] = this.#log.latest(1);
    if (turn?.summary && last) {
      this.summary = new SummaryForm(turn.summary, last.message, before, edits, words, this.#handlers);
      last.node.replaceChildren(...this.summary.nodes);
      last.node.classList.add("wide");
      last.node.classList.remove("spent");
      this.#controls.push(last.node);
    }
    const controls = turn && this.#controlsOf(turn, edits, words, restart);
    if (controls) {
      this.#log.append(controls);
      this.#controls.push(controls);
    }
    if (!wasEditing) return;
    const sameRow = this.summary?.buttonOf(before?.lastSaved);
    if (sameRow) sameRow.focus({ preventScroll: true });
    else this.#handlers.focus();
  }

  /** Takes back the mark of a button whose answer was not sent. */
  untick(): void {
    for (const controls of this.#controls) tick(controls, undefined);
  }

  #controlsOf(
    turn: Turn,
    edits: Edit[],
    words: Words,
    restart: (() => void) | undefined,
  ): HTMLElement | undefined {
    if (turn.held || turn.error?.retryable) return undefined;
    const field = fieldInFocus(turn);
    if (field?.file && turn.prompt === "question") return this.#fileControl(field, edits, words);
    return turn.state === "done"
      ? ending(turn, words, restart)
      : controlsFor(turn, words, this.#handlers.answer);
  }

  /** Files that have arrived are kept as an edit until they are sent, so that they outlast a reload. */
  #fileControl(field: FieldView, edits: Edit[], words: Words): HTMLElement {
    const { answer, keep, upload } = this.#handlers;
    const { step, name, display: was } = field;
    const others = edits.filter((edit) => !isSameRow(edit, field));
    const initial = edits.find((edit) => isSameRow(edit, field))?.value ?? field.value;
    const send = (value: unknown): void => answer({ reply: { values: { [name]: value } } });
    const { element, changedValue } = fileEntry(field, initial, words, send, upload);
    element.addEventListener("input", () => keep([...others, { step, name, was, value: changedValue() }]));
    return element;
  }

  /** The answer that the log has for these controls' question. */
  #answerAfter(controls: HTMLElement): string | undefined {
    const bubble = this.#log.latest(Infinity).find(({ node }) => node === controls.nextSibling);
    return bubble?.message.accepted ?? bubble?.message.text;
  }
}
