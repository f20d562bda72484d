import { type Answer, type Box, fieldInFocus, typed, wasTooLong } from "./answer.js";
import type { Conversation } from "./conversation.js";

/** What an outbox needs of the text boxes. */
export interface Boxes {
  /** Whether the plain box is empty. */
  isEmpty(): boolean;
  /** Puts text that was not taken back in its box, before what is there. */
  giveBack(text: string, box: Box): void;
  /** Says that a message was not sent, since the conversation had moved on. */
  tellUnsent(): void;
}

/** Sends the visitor's answers one at a time. A typed message that comes during a turn waits for the next one. */
export class Outbox {
  readonly #conversation: Conversation;
  readonly #boxes: Boxes;
  /** The answers that were not taken, for a retry. */
  #failed: Answer[] = [];
  #isSending = false;

  constructor(conversation: Conversation, boxes: Boxes) {
    this.#conversation = conversation;
    this.#boxes = boxes;
  }

  /** The answer to repeat for a retry. If it was typed, it is back in its box. */
  get failed(): Answer | undefined {
    return this.#failed[0];
  }

  /** Sends a typed message, after those that wait. */
  type(answer: Answer): Promise<void> {
    this.#conversation.queue = [...this.#conversation.queue, answer];
    return this.#sendAll([]);
  }

  /** Sends the answer of a control, or a summary's changes, until one is not taken. */
  async press(answers: Answer[]): Promise<void> {
    if (!this.#conversation.accepts || this.#isSending) return;
    // Messages that a failure held up were meant for the question that this answers.
    this.#giveBackQueue();
    await this.#sendAll(answers);
  }

  /** Repeats the answers that failed, or else sends those that wait. */
  retry(): Promise<void> {
    return this.#sendAll(this.#failed);
  }

  /** Goes on after a start or a retry. Text that a reload cut off is sent again if more was typed after it. */
  async resume(): Promise<void> {
    const cutOff = this.#conversation.takeCutOff();
    if (cutOff) this.#holdBack(typed(cutOff, "plain"), true);
    if (!this.#conversation.error) await this.#sendAll([]);
  }

  async #sendAll(answers: Answer[]): Promise<void> {
    if (this.#isSending) return;
    const conversation = this.#conversation;
    const pressed = [...answers];
    this.#isSending = true;
    try {
      while (conversation.accepts) {
        const answer = pressed.shift() ?? this.#nextTyped();
        if (!answer) return;
        this.#failed = [];
        if (await this.#send(answer)) continue;
        if (!answer.box) this.#failed = [answer, ...pressed];
        return;
      }
      if (conversation.isClosed && conversation.queue.length) {
        this.#giveBackQueue();
        this.#boxes.tellUnsent();
      }
    } finally {
      this.#isSending = false;
    }
  }

  #nextTyped(): Answer | undefined {
    const conversation = this.#conversation;
    const [next, ...later] = conversation.queue;
    if (!next) return undefined;
    conversation.queue = later;
    // What was typed in the masked box is sent only as the answer to a sensitive field.
    if (next.box !== "masked" || fieldInFocus(conversation.turn)?.sensitive) return next;
    this.#giveBackQueue();
    this.#boxes.tellUnsent();
    return undefined;
  }

  /** Resolves to whether the next answer may follow. */
  async #send(answer: Answer): Promise<boolean> {
    const conversation = this.#conversation;
    const asked = conversation.turn;
    const isTaken = await conversation.answer(answer);
    if (conversation.isDisposed) return false;
    const { reply } = answer;
    const isTooLong =
      typeof reply === "string" && asked && conversation.turn && wasTooLong(reply, asked, conversation.turn);
    if (isTaken && !isTooLong) return true;
    const mayPass = conversation.error?.code === "unavailable";
    if (!mayPass) this.#giveBackQueue();
    if (answer.box) this.#holdBack(answer, mayPass);
    return false;
  }

  /** Puts a typed answer back in its box; or, to keep it apart from later text, at the head of the queue. */
  #holdBack(answer: Answer, mayResend: boolean): void {
    const conversation = this.#conversation;
    if (mayResend && (conversation.queue.length || !this.#boxes.isEmpty())) {
      conversation.queue = [answer, ...conversation.queue];
      return;
    }
    this.#failed = [answer];
    this.#giveBack(answer);
  }

  #giveBackQueue(): void {
    const { queue } = this.#conversation;
    if (queue.length) this.#conversation.queue = [];
    for (const answer of [...queue].reverse()) this.#giveBack(answer);
  }

  #giveBack({ reply, box }: Answer): void {
    if (box && typeof reply === "string") this.#boxes.giveBack(reply, box);
  }
}
