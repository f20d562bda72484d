import type { FieldView, Turn } from "../../entries/index.js";
import { h, icon, set } from "../dom.js";
import { type Box, fieldInFocus } from "../session/answer.js";
import type { Words } from "../words/index.js";
import { keyboardFor } from "./controls/entry.js";
import { EYE, SEND } from "./icons.js";
import { isTouchScreen, submitOnEnter } from "./keys.js";

/** The count of characters shows from this share of a field's limit. */
const NEARLY_FULL = 0.8;

const iconButton = (name: string, content: Node | string): HTMLElement =>
  h("button", { type: "button", class: `icon ${name}`, part: name === "send" && name }, content);

/** The text box, in which any answer can be typed. A sensitive field has a masked box of its own, which is never stored. */
export class Composer {
  readonly #boxes = {
    plain: h("textarea", { part: "input", dir: "auto" }),
    masked: h("input", { part: "input", type: "password", spellcheck: "false" }),
  };
  readonly #count = h("small", { class: "count" });
  readonly #reveal = iconButton("reveal", icon(EYE));
  readonly #letters = iconButton("letters", "Aa");
  readonly #send = iconButton("send", icon(SEND));
  readonly element = h(
    "div",
    { class: "composer" },
    this.#boxes.plain,
    this.#count,
    this.#reveal,
    this.#letters,
    this.#send,
  );
  #field: FieldView | undefined;
  #wantsLetters = false;

  constructor(submit: () => void, edited: () => void) {
    for (const box of Object.values(this.#boxes)) {
      submitOnEnter(box, submit, () => this.#isProse);
      box.oninput = () => {
        this.#fit();
        edited();
      };
    }
    this.#send.onclick = submit;
    // Keeps the focus in the text box, and with it a phone's keyboard.
    for (const button of [this.#send, this.#reveal]) button.onmousedown = (event) => event.preventDefault();
    this.#reveal.onclick = () => this.#mask(this.#boxes.masked.type !== "password");
    this.#letters.onclick = () => {
      this.#wantsLetters = !this.#wantsLetters;
      this.#chooseKeyboard();
      // A phone changes its keyboard only when the box gains the focus.
      this.input.blur();
      this.input.focus();
    };
  }

  /** Which box is on show. */
  get box(): Box {
    return this.#field?.sensitive ? "masked" : "plain";
  }

  get input(): HTMLInputElement | HTMLTextAreaElement {
    return this.#boxes[this.box];
  }

  read(box: Box): string {
    return this.#boxes[box].value;
  }

  write(box: Box, text: string): void {
    this.#boxes[box].value = text;
    this.#fit();
  }

  paint(turn: Turn | undefined, words: Words): void {
    this.#turnTo(fieldInFocus(turn));
    const closed = turn?.held ? words.held : turn?.state === "done" && !turn.error?.retryable && words.ended;
    const open = this.#isProse
      ? "placeholderLong"
      : turn?.suggestions.length
        ? "placeholderOrPick"
        : "placeholder";
    set(this.input, {
      "aria-label": words.input,
      placeholder: closed || words[open],
      enterkeyhint: this.#isProse && isTouchScreen() ? "enter" : "send",
      // Not `disabled`, which would throw the focus out when the last message arrives.
      readonly: Boolean(closed),
    });
    set(this.#boxes.plain, { rows: this.#isProse ? 4 : 1 });
    this.element.classList.toggle("prose", this.#isProse);
    set(this.#send, { "aria-label": words.send });
    set(this.#reveal, { "aria-label": words.reveal, title: words.reveal, hidden: this.box === "plain" });
    set(this.#letters, { "aria-label": `Aa, ${words.letters}` });
    this.#chooseKeyboard();
    this.#fit();
  }

  get #isProse(): boolean {
    return Boolean(this.#field?.verbatim) && this.box === "plain";
  }

  #turnTo(field: FieldView | undefined): void {
    if (field?.name !== this.#field?.name) {
      this.#wantsLetters = false;
      // A secret is for its own question alone.
      this.#boxes.masked.value = "";
      this.#mask(true);
    }
    const before = this.input;
    this.#field = field;
    if (before === this.input) return;
    const hadFocus = before.matches(":focus");
    before.replaceWith(this.input);
    if (hadFocus) this.input.focus({ preventScroll: true });
  }

  #mask(isMasked: boolean): void {
    this.#boxes.masked.type = isMasked ? "password" : "text";
    set(this.#reveal, { "aria-pressed": `${!isMasked}` });
  }

  /** A keypad has no letters, so it comes with a button that leaves it. */
  #chooseKeyboard(): void {
    const { inputmode, autocomplete, keypad } = keyboardFor(this.#field);
    const isPlain = this.box === "plain";
    set(this.input, {
      inputmode: this.#wantsLetters ? "text" : inputmode,
      autocomplete: isPlain ? autocomplete : "off",
      autocapitalize: isPlain && inputmode === "text" ? "sentences" : "none",
    });
    set(this.#letters, { hidden: !keypad, "aria-pressed": `${this.#wantsLetters}` });
  }

  #fit(): void {
    const { plain } = this.#boxes;
    plain.style.height = "";
    if (plain.value && plain.scrollHeight) plain.style.height = `${plain.scrollHeight}px`;
    const limit = this.#field?.maxLength ?? Infinity;
    const length = [...plain.value.trim()].length;
    this.#count.hidden = this.box === "masked" || length <= limit * (this.#isProse ? NEARLY_FULL : 1);
    this.#count.textContent = `${length}/${limit}`;
    this.#count.classList.toggle("over", length > limit);
  }
}
