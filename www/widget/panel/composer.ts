import type { FieldView, Turn } from "../../entries/index.js";
import { type Box, fieldInFocus } from "../conversation/answer.js";
import { h, icon, set } from "../dom.js";
import type { Words } from "../words/index.js";
import { EYE, SEND } from "./icons.js";
import { keyboardFor } from "./keyboard.js";
import { isTouchScreen, submitOnEnter } from "./keys.js";

/** The count of characters shows from this share of a field's limit. */
const NEARLY_FULL = 0.8;

const iconButton = (name: string, content: Node | string): HTMLElement =>
  h("button", { type: "button", class: `icon ${name}`, part: name === "send" && name }, content);

/** The text box, in which any answer can be typed. A sensitive field has a masked box of its own, which is never stored. */
export class Composer {
  readonly #boxes = {
    area: h("textarea", { part: "input", dir: "auto" }),
    /** Phones offer the visitor's own name, number and addresses only in a box of one line. */
    line: h("input", { part: "input", dir: "auto" }),
    masked: h("input", { part: "input", type: "password" }),
  };
  /** Whichever of the first two holds the plain text. */
  #plain: HTMLInputElement | HTMLTextAreaElement = this.#boxes.area;
  readonly #count = h("small", { class: "count" });
  readonly #reveal = iconButton("reveal", icon(EYE));
  readonly #letters = iconButton("letters", "Aa");
  readonly #send = iconButton("send", icon(SEND));
  readonly element = h(
    "div",
    { class: "composer" },
    this.#plain,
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
    return this.#boxOf(this.box);
  }

  /** Whether it takes no text at present. */
  get isClosed(): boolean {
    return this.input.readOnly;
  }

  read(box: Box): string {
    return this.#boxOf(box).value;
  }

  write(box: Box, text: string): void {
    if (box === "plain") this.#arrange(this.#field, text);
    else this.#boxes.masked.value = text;
    this.#fit();
  }

  /** `isBroken` says that the conversation could not be opened. */
  paint(turn: Turn | undefined, isBroken: boolean, words: Words): void {
    this.#turnTo(fieldInFocus(turn));
    const isPaused = isBroken || turn?.error?.retryable;
    const closed = isPaused ? words.paused : turn?.held ? words.held : turn?.state === "done" && words.ended;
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
    set(this.#boxes.area, { rows: this.#isProse ? 4 : 1 });
    this.element.classList.toggle("prose", this.#isProse);
    set(this.#send, { "aria-label": words.send, "aria-disabled": closed && "true" });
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
    this.#arrange(field, this.#plain.value);
  }

  #boxOf(box: Box): HTMLInputElement | HTMLTextAreaElement {
    return box === "masked" ? this.#boxes.masked : this.#plain;
  }

  /** Shows the box that suits the field, and gives the plain one its text. */
  #arrange(field: FieldView | undefined, text: string): void {
    const before = this.input;
    this.#field = field;
    const isAutofilled = keyboardFor(field).attributes.autocomplete !== "off" && !field?.verbatim;
    // A box of one line would drop the line breaks.
    this.#plain = isAutofilled && !text.includes("\n") ? this.#boxes.line : this.#boxes.area;
    if (this.#plain.value !== text) this.#plain.value = text;
    if (before === this.input) return;
    const hadFocus = before.matches(":focus");
    for (const name of ["aria-label", "placeholder", "readonly"])
      set(this.input, { [name]: before.getAttribute(name) });
    this.#chooseKeyboard();
    // The focus moves before the old box goes, so that a phone keeps its keyboard up.
    before.after(this.input);
    if (hadFocus) this.input.focus({ preventScroll: true });
    before.remove();
  }

  #mask(isMasked: boolean): void {
    this.#boxes.masked.type = isMasked ? "password" : "text";
    set(this.#reveal, { "aria-pressed": `${!isMasked}` });
  }

  /** A keypad has no letters, so it comes with a button that leaves it. */
  #chooseKeyboard(): void {
    const { attributes, isKeypad } = keyboardFor(this.#field);
    set(this.input, { ...attributes, ...(this.#wantsLetters && { inputmode: "text" }) });
    set(this.#letters, { hidden: !isKeypad, "aria-pressed": `${this.#wantsLetters}` });
  }

  #fit(): void {
    const { area } = this.#boxes;
    area.style.height = "";
    if (area.value && area.scrollHeight) area.style.height = `${area.scrollHeight}px`;
    const limit = this.#field?.maxLength ?? Infinity;
    const length = [...this.#plain.value.trim()].length;
    this.#count.hidden = this.box === "masked" || length <= limit * (this.#isProse ? NEARLY_FULL : 1);
    this.#count.textContent = `${length}/${limit}`;
    this.#count.classList.toggle("over", length > limit);
  }
}
