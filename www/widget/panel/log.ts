import type { Message } from "../../entries/index.js";
import type { Answer } from "../conversation/answer.js";
import { withRunsIsolated } from "../direction.js";
import { h, set } from "../dom.js";
import type { Words } from "../words/index.js";
import { refuseSpent } from "./controls/question.js";
import { lexer, renderMarkdown } from "./markdown.js";
import { linked } from "./text.js";

/** Within this many pixels of the end, the visitor is following the conversation and not reading back. */
const NEAR_END = 48;

/** A message on show. */
export interface Bubble {
  message: Message;
  node: HTMLElement;
  /** Whether it is Markdown that is shown as written. */
  isRaw: boolean;
}

/** What the visitor waits for. */
export type Wait = "turn" | "tool";

/** The transcript, with the open question's controls at its end. Nodes are kept, since one may hold the focus. */
export class Log {
  readonly #list = h("div", { class: "list" });
  readonly #queue = h("div", { class: "queue" });
  readonly #work = h("span");
  readonly #typing = h(
    "div",
    { class: "typing", part: "typing", role: "img" },
    h("i"),
    h("i"),
    h("i"),
    this.#work,
  );
  // The announcer speaks, so the role's own announcements are off.
  readonly element = h("div", { class: "log", part: "log", role: "log", "aria-live": "off", tabindex: 0 });
  #bubbles: Bubble[] = [];
  #following = true;
  /** The message whose top is kept in sight until the visitor scrolls. */
  #revealed: { node: HTMLElement | undefined; scrollTop: number } | undefined;

  constructor() {
    this.element.append(this.#list, this.#typing, this.#queue);
    this.element.addEventListener("click", refuseSpent, true);
    this.element.addEventListener("submit", refuseSpent, true);
    this.element.onscroll = () => {
      const { scrollHeight, scrollTop, clientHeight } = this.element;
      this.#following = scrollHeight - scrollTop - clientHeight < NEAR_END;
      if (scrollTop !== this.#revealed?.scrollTop) this.#revealed = undefined;
    };
    // The log changes size when it is opened or moved, and under a keyboard or an error.
    new ResizeObserver(() => {
      if (this.#revealed) this.reveal(this.#revealed.node);
      else if (this.#following) this.#scrollToEnd();
    }).observe(this.element);
  }

  clear(): void {
    this.#list.replaceChildren();
    this.#bubbles = [];
  }

  /** The last `count` messages. */
  latest(count: number): Bubble[] {
    return count ? this.#bubbles.slice(-count) : [];
  }

  /** Puts controls under the last message. */
  append(controls: HTMLElement): void {
    this.#list.append(controls);
  }

  /** Brings the bubbles in line with `messages`. One whose text has changed keeps its node, so a stream does not flicker. */
  paint(messages: Message[], wait: Wait | undefined, words: Words): void {
    const differs = this.#bubbles.findIndex(({ message }, index) => message.role !== messages[index]?.role);
    if (differs >= 0) for (const { node } of this.#bubbles.splice(differs)) node.remove();
    this.#bubbles = messages.map((message, index) => this.#bubble(message, this.#bubbles[index], words));

    const label = wait === "tool" ? words.working : words.typing;
    this.#work.textContent = wait === "tool" ? label : "";
    set(this.element, { "aria-label": words.log });
    set(this.#typing, { "aria-label": label, hidden: !wait });
    const beginsToWait = !this.#list.classList.contains("waiting");
    this.#list.classList.toggle("waiting", Boolean(wait));
    // A visitor who scrolls back during a stream is left there.
    if (wait && (beginsToWait || this.#following)) this.#scrollToEnd();
  }

  /** Shows the messages that wait their turn, under all the rest. */
  paintQueue(queue: Answer[], words: Words): void {
    const grows = queue.length > this.#queue.childElementCount;
    const attributes = {
      class: "message user",
      part: "message user queued",
      dir: "auto",
      "data-speaker": words.queued,
    };
    this.#queue.replaceChildren(...queue.map(({ label }) => h("div", attributes, label)));
    if (grows) this.#scrollToEnd();
  }

  /** Scrolls to the end, but not so far that the top of `node` goes out of sight. */
  reveal(node: HTMLElement | undefined): void {
    this.#scrollToEnd();
    // A summary's row lies in a message, and its offset counts from there.
    const message = node?.parentElement?.closest<HTMLElement>(".message");
    const top = (node?.offsetTop ?? Infinity) + (message?.offsetTop ?? 0);
    this.element.scrollTop = Math.min(this.element.scrollTop, top - 12);
    this.#revealed = { node, scrollTop: this.element.scrollTop };
  }

  #bubble(message: Message, painted: Bubble | undefined, words: Words): Bubble {
    const { role, text } = message;
    const isRaw = Boolean(message.markdown && !lexer.part);
    if (painted?.message.text === text && painted.isRaw === isRaw) return painted;
    const attributes = { class: `message ${role}`, part: `message ${role}`, dir: "auto" };
    const node = painted?.node ?? this.#list.appendChild(h("div", attributes));
    if (role === "user") {
      // Read aloud by screen readers, for whom the side of a bubble says nothing.
      set(node, { "data-speaker": words.you });
      node.replaceChildren(withRunsIsolated(text));
    } else node.replaceChildren(...((message.markdown && renderMarkdown(text)) || linked(message)));
    return { message, node, isRaw };
  }

  #scrollToEnd(): void {
    this.#revealed = undefined;
    this.#following = true;
    this.element.scrollTop = this.element.scrollHeight;
  }
}
