import type { FieldView, Turn } from "../../entries/index.js";
import { h, icon, set } from "../dom.js";
import type { Words } from "../words/index.js";
import { keyboardFor } from "./controls/entry.js";
import { SEND } from "./icons.js";

/** Whether a key belongs to an input method. Safari ends the composition first, and leaves only keyCode 229. */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;

/** The text box, in which any answer can be typed. */
export class Composer {
  readonly input = h("textarea", { part: "input", rows: 1, enterkeyhint: "send", dir: "auto" });
  readonly #letters = h("button", { type: "button", class: "icon letters" }, "Aa");
  readonly #send = h("button", { type: "button", class: "icon send", part: "send" }, icon(SEND));
  readonly element = h("div", { class: "composer" }, this.input, this.#letters, this.#send);
  #field: FieldView | undefined;
  #wantsLetters = false;

  constructor(submit: () => void, edited: () => void) {
    this.input.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
      event.preventDefault();
      submit();
    };
    this.input.oninput = () => {
      this.#fit();
      edited();
    };
    this.#send.onclick = submit;
    // Keeps the focus in the text box, and with it a phone's keyboard.
    this.#send.onmousedown = (event) => event.preventDefault();
    this.#letters.onclick = () => {
      this.#wantsLetters = !this.#wantsLetters;
      this.#chooseKeyboard();
      // A phone changes its keyboard only when the box gains the focus.
      this.input.blur();
      this.input.focus();
    };
  }

  get text(): string {
    return this.input.value;
  }

  set text(text: string) {
    this.input.value = text;
    this.#fit();
  }

  paint(turn: Turn | undefined, field: FieldView | undefined, words: Words): void {
    const closed = turn?.held ? words.held : turn?.state === "done" && words.ended;
    set(this.input, {
      "aria-label": words.input,
      placeholder: closed || (turn?.suggestions.length ? words.placeholderOrPick : words.placeholder),
      // Not `disabled`, which would throw the focus out when the last message arrives.
      readonly: Boolean(closed),
    });
    set(this.#send, { "aria-label": words.send });
    set(this.#letters, { "aria-label": `Aa, ${words.letters}` });
    if (field?.name !== this.#field?.name) this.#wantsLetters = false;
    this.#field = field;
    this.#chooseKeyboard();
    this.#fit();
  }

  /** A keypad has no letters, so it comes with a button that leaves it. */
  #chooseKeyboard(): void {
    const { inputmode, autocomplete, keypad } = keyboardFor(this.#field);
    set(this.input, {
      inputmode: this.#wantsLetters ? "text" : inputmode,
      autocomplete,
      autocapitalize: inputmode === "text" ? "sentences" : "none",
    });
    set(this.#letters, { hidden: !keypad, "aria-pressed": `${this.#wantsLetters}` });
  }

  #fit(): void {
    this.input.style.height = "";
    if (this.text && this.input.scrollHeight) this.input.style.height = `${this.input.scrollHeight}px`;
  }
}
