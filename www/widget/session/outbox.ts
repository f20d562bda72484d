import { type Answer, type Box, fieldInFocus, typed, wasTooLong } from "./answer.js";
import type { Session } from "./session.js";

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
  readonly #session: Session;
  readonly #boxes: Boxes;
  /** The answers that were not taken, for a retry. */
  #failed: Answer[] = [];
  #isSending = false;

  constructor(session: Session, boxes: Boxes) {
    this.#session = session;
    this.#boxes = boxes;
  }

  /** The answer to repeat for a retry. If it was typed, it is back in its box. */
  get failed(): Answer | undefined {
    return this.#failed[0];
  }

  /** Sends a typed message, after those that wait. */
  type(answer: Answer): Promise<void> {
    this.#session.queue = [...this.#session.queue, answer];
    return this.#sendAll([]);
  }

  /** Sends the answer of a control, or a summary's changes, until one is not taken. */
  async press(answers: Answer[]): Promise<void> {
    if (!this.#session.accepts || this.#isSending) return;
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
    const cutOff = this.#session.takeCutOff();
    if (cutOff) this.#holdBack(typed(cutOff, "plain"), true);
    if (!this.#session.error) await this.#sendAll([]);
  }

  async #sendAll(answers: Answer[]): Promise<void> {
    if (this.#isSending) return;
    const session = this.#session;
    const pressed = [...answers];
    this.#isSending = true;
    try {
      while (session.accepts) {
        const answer = pressed.shift() ?? this.#nextTyped();
        if (!answer) return;
        this.#failed = [];
        if (await this.#send(answer)) continue;
        if (!answer.box) this.#failed = [answer, ...pressed];
        return;
      }
      if (session.isClosed && session.queue.length) {
        this.#giveBackQueue();
        this.#boxes.tellUnsent();
      }
    } finally {
      this.#isSending = false;
    }
  }

  #nextTyped(): Answer | undefined {
    const session = this.#session;
    const [next, ...later] = session.queue;
    if (!next) return undefined;
    session.queue = later;
    // What was typed in the masked box is sent only as the answer to a sensitive field.
    if (next.box !== "masked" || fieldInFocus(session.turn)?.sensitive) return next;
    this.#giveBackQueue();
    this.#boxes.tellUnsent();
    return undefined;
  }

  /** Resolves to whether the next answer may follow. */
  async #send(answer: Answer): Promise<boolean> {
    const session = this.#session;
    const asked = session.turn;
    const isTaken = await session.answer(answer);
    if (session.isDisposed) return false;
    const { reply } = answer;
    const isTooLong =
      typeof reply === "string" && asked && session.turn && wasTooLong(reply, asked, session.turn);
    if (isTaken && !isTooLong) return true;
    const mayPass = session.error?.code === "unavailable";
    if (!mayPass) this.#giveBackQueue();
    if (answer.box) this.#holdBack(answer, mayPass);
    return false;
  }

  /** Puts a typed answer back in its box; or, to keep it apart from later text, at the head of the queue. */
  #holdBack(answer: Answer, mayResend: boolean): void {
    const session = this.#session;
    if (mayResend && (session.queue.length || !this.#boxes.isEmpty())) {
      session.queue = [answer, ...session.queue];
      return;
    }
    this.#failed = [answer];
    this.#giveBack(answer);
  }

  #giveBackQueue(): void {
    const { queue } = this.#session;
    if (queue.length) this.#session.queue = [];
    for (const answer of [...queue].reverse()) this.#giveBack(answer);
  }

  #giveBack({ reply, box }: Answer): void {
    if (box && typeof reply === "string") this.#boxes.giveBack(reply, box);
  }
}
