import type { Message, Turn } from "../../entries/index.js";
import { h, set } from "../dom.js";
import type { Answer } from "../session/session.js";
import type { Words } from "../words/index.js";
import { controlsFor, ending, showsSummary, spend } from "./controls/index.js";
import { summary } from "./controls/summary.js";

/** Within this many pixels of the end, the visitor is following the conversation and not reading back. */
const NEAR_END = 48;

/** Downloaded with the first agent's answer, since a questioner has no use for it. */
let renderMarkdown: ((text: string) => (Node | string)[]) | undefined;

/** The download that must end before these messages are painted, if any. If it fails, they are shown as written. */
export function downloadMarkdown(messages: Message[]): Promise<unknown> | undefined {
  if (renderMarkdown || !messages.some(({ markdown }) => markdown)) return undefined;
  return import("./markdown.js").then(
    (module) => (renderMarkdown = module.renderMarkdown),
    () => (renderMarkdown = (text) => [text]),
  );
}

function bubble({ role, text, markdown }: Message): HTMLElement {
  const content = (markdown && renderMarkdown?.(text)) || [text];
  return h("div", { class: `message ${role}`, part: `message ${role}`, dir: "auto" }, ...content);
}

/** The transcript, with the open question's controls at its end. Nodes are kept, since one may hold the focus. */
export class Log {
  readonly #list = h("div", { class: "list" });
  readonly #typing = h("div", { class: "typing", part: "typing", role: "img" }, h("i"), h("i"), h("i"));
  // The announcer speaks, so the role's own announcements are off.
  readonly element = h("div", { class: "log", part: "log", role: "log", "aria-live": "off", tabindex: 0 });
  readonly #answer: (answer: Answer) => void;
  #painted: { message: Message; node: HTMLElement }[] = [];
  #controls: HTMLElement[] = [];
  #following = true;

  constructor(answer: (answer: Answer) => void) {
    this.#answer = answer;
    this.element.append(this.#list, this.#typing);
    this.element.addEventListener("click", refuseSpent, true);
    this.element.addEventListener("submit", refuseSpent, true);
    this.element.onscroll = () => {
      const { scrollHeight, scrollTop, clientHeight } = this.element;
      this.#following = scrollHeight - scrollTop - clientHeight < NEAR_END;
    };
    // The log changes size when it is opened or moved, and under a keyboard or an error.
    new ResizeObserver(() => this.#following && this.#scrollToEnd()).observe(this.element);
  }

  clear(): void {
    this.#list.replaceChildren();
    this.#painted = [];
    this.#controls = [];
  }

  /** Brings the bubbles in line with `messages`, and returns those that it added. */
  paint(messages: Message[], waiting: boolean, words: Words): HTMLElement[] {
    const differs = this.#painted.findIndex(
      ({ message }, index) => message.role !== messages[index]?.role || message.text !== messages[index].text,
    );
    if (differs >= 0) for (const { node } of this.#painted.splice(differs)) node.remove();
    const added = messages.slice(this.#painted.length).map((message) => ({ message, node: bubble(message) }));
    for (const { message, node } of added) {
      // Read aloud by screen readers, for whom the side of a bubble says nothing.
      if (message.role === "user") set(node, { "data-speaker": words.you });
      this.#list.append(node);
    }
    this.#painted.push(...added);
    set(this.element, { "aria-label": words.log });
    set(this.#typing, { "aria-label": words.typing, hidden: !waiting });
    this.#list.classList.toggle("waiting", waiting);
    if (waiting) this.#scrollToEnd();
    return added.map(({ node }) => node);
  }

  /** Retires the last turn's controls, and shows this turn's. */
  ask(turn: Turn | undefined, words: Words, restart: (() => void) | undefined): void {
    for (const controls of this.#controls.splice(0)) spend(controls);
    if (!turn || turn.held) return;
    const last = this.#painted.at(-1);
    if (showsSummary(turn) && last) {
      last.node.replaceChildren(...summary(last.message.text, turn.fields, words, this.#answer));
      last.node.classList.add("wide");
      this.#controls.push(last.node);
    }
    const controls =
      turn.state === "done" ? ending(turn, words, restart) : controlsFor(turn, words, this.#answer);
    if (controls) this.#controls.push(this.#list.appendChild(controls));
  }

  /** Scrolls to what is new, stopping at the top of the last message if that would go out of sight. */
  reveal(): void {
    this.#scrollToEnd();
    const top = (this.#painted.at(-1)?.node.offsetTop ?? 0) - 12;
    if (top < this.element.scrollTop) this.element.scrollTop = top;
  }

  #scrollToEnd(): void {
    this.element.scrollTop = this.element.scrollHeight;
  }
}

/**
 * Stops a press on a spent control or during a wait, and the second click of a double click: a reply
 * settled in the browser is instant, so that click could land on a button of the next question.
 */
function refuseSpent(event: Event): void {
  const control = (event.target as Element).closest("button, form");
  const repeated = event instanceof MouseEvent && event.detail > 1 && !control?.hasAttribute("aria-pressed");
  if (control && (repeated || control.closest(".spent, .waiting"))) {
    event.preventDefault();
    event.stopPropagation();
  }
}
