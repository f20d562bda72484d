import {
  AskbackError,
  type Chat,
  type ConversationOptions,
  type Message,
  type Turn,
} from "../../entries/index.js";
import type { Settings } from "./settings.js";
import type { Kept } from "./storage.js";

/** What the visitor gives for a turn. */
export interface Answer {
  /** The reply; with `values`, only what the log shows until the core has worded them. */
  text: string;
  /** From a control that belongs to a field. */
  values?: ConversationOptions["values"];
  /** It came from the text box, and goes back there if it is not taken. */
  typed?: true;
}

/** What a session needs of the page. */
export interface Surroundings {
  connect(options: ConversationOptions): Promise<Chat>;
  /** Called after each change of the session's public state. */
  paint(): void;
  fire(type: "askback-turn" | "askback-done" | "askback-error", detail: unknown): void;
}

/** One visitor's conversation: drives a chat, and keeps it on the shelf. It touches no DOM. */
export class Session {
  turn: Turn | undefined;
  /** What it waits for: the first turn, or the turn after an answer. */
  awaiting: "start" | Answer | undefined;
  error: AskbackError | undefined;
  readonly #page: Surroundings;
  #settings: Settings;
  #kept: Kept;
  #chat: Chat | undefined;
  #disposed = false;

  constructor(settings: Settings, page: Surroundings) {
    this.#settings = settings;
    this.#page = page;
    const { identity, basis, shelf } = settings;
    this.#kept = shelf.read();
    const resumes = this.#kept.identity === identity && (this.answered || this.#kept.basis === basis);
    if (!resumes) this.#kept = { identity, basis };
  }

  get messages(): Message[] {
    return this.#kept.messages ?? [];
  }

  /** Whether the visitor has said anything that starting again would lose. */
  get answered(): boolean {
    return typeof this.awaiting === "object" || this.messages.some(({ role }) => role === "user");
  }

  /** Whether an answer can be given now. */
  get accepts(): boolean {
    return Boolean(this.turn && this.turn.state !== "done" && !this.turn.held && !this.awaiting);
  }

  get locale(): string | undefined {
    return this.#kept.locale;
  }

  get draft(): string {
    return this.#kept.draft ?? "";
  }

  set draft(draft: string) {
    this.#keep({ draft });
  }

  /** Takes the element's present settings, unless they ask for another conversation. */
  adopt(settings: Settings): boolean {
    const { identity, content, basis, shelf } = this.#settings;
    // The site has replaced its flow on purpose, so there is nothing to carry on.
    if (content !== settings.content) shelf.clear();
    if (identity !== settings.identity || content !== settings.content) return false;
    if (basis !== settings.basis && !this.answered) return false;
    this.#settings = settings;
    if (shelf.area !== settings.shelf.area) {
      shelf.clear();
      this.#keep({}, this.turn && !this.awaiting ? this.#chat : undefined);
    }
    return true;
  }

  /** Fetches the first turn, or the waiting one. */
  async start(): Promise<void> {
    await this.#attempt("start", async () => (await this.#connected()).start());
    const stale = this.error?.code === "invalid_snapshot" || this.error?.code === "unknown_run";
    if (stale && this.#kept.snapshot && (this.#kept.done || !this.answered)) {
      // Nothing in it is worth troubling the visitor for.
      this.#kept = { identity: this.#settings.identity, basis: this.#settings.basis, draft: this.draft };
      return this.#startAnew();
    }
    this.#report();
  }

  /** Resolves to whether the conversation took the answer. */
  async answer(answer: Answer): Promise<boolean> {
    const chat = this.#chat;
    if (!chat || !this.turn) return false;
    const to = this.turn.id;
    const reply = answer.values ? { values: answer.values } : answer.text;
    await this.#attempt(answer, () => chat.reply(reply, { to }));
    this.#report();
    // Another tab may have answered first, and then this answer is ignored.
    const last = this.messages.findLast(({ role }) => role === "user");
    return !this.error && (typeof reply !== "string" || last?.text.trim() === reply.trim());
  }

  /** Looks whether a held answer has been released. Being offline for one look is not worth a word. */
  async poll(): Promise<void> {
    try {
      const turn = await this.#chat?.start();
      if (turn && JSON.stringify(turn) !== JSON.stringify(this.turn)) this.#accept(turn);
    } catch (error) {
      if (error instanceof AskbackError && error.code === "unavailable") return;
      this.error = asAskbackError(error);
      this.#report();
    }
  }

  /** Replaces a conversation that cannot go on by a new one, with the same log and the values so far. */
  carryOn(): Promise<void> {
    this.#keep({ snapshot: undefined, inherited: this.messages.length, done: false });
    return this.#startAnew();
  }

  dispose(): void {
    this.#disposed = true;
    this.#chat?.dispose();
  }

  #startAnew(): Promise<void> {
    this.#chat?.dispose();
    this.#chat = undefined;
    this.turn = undefined;
    return this.start();
  }

  async #connected(): Promise<Chat> {
    this.#chat ??= await this.#connect();
    if (this.#disposed) this.#chat.dispose();
    return this.#chat;
  }

  async #connect(): Promise<Chat> {
    const { options } = this.#settings;
    const { snapshot, values } = this.#kept;
    if (snapshot) return this.#page.connect({ ...options, snapshot });
    if (!values) return this.#page.connect(options);
    return this.#page.connect({ ...options, values: { ...options.values, ...values } });
  }

  async #attempt(awaiting: "start" | Answer, next: () => Promise<Turn>): Promise<void> {
    this.awaiting = awaiting;
    this.error = undefined;
    this.#page.paint();
    try {
      const turn = await next();
      this.awaiting = undefined;
      this.#accept(turn);
    } catch (error) {
      this.awaiting = undefined;
      this.error = asAskbackError(error);
    }
  }

  #accept(turn: Turn): void {
    if (this.#disposed || !this.#chat) return;
    const { inherited = 0, done } = this.#kept;
    const messages = [...this.messages.slice(0, inherited), ...this.#chat.transcript()];
    this.turn = turn;
    // Kept before it is fired: a listener may leave the page, and the result must not be reported twice.
    this.#keep(
      { messages, values: turn.values, locale: turn.locale, done: turn.state === "done" },
      this.#chat,
    );
    this.#page.paint();
    this.#page.fire("askback-turn", turn);
    if (turn.state !== "done" || done) return;
    if (turn.error) this.#page.fire("askback-error", new AskbackError(turn.error.code, turn.error.message));
    else this.#page.fire("askback-done", turn.output);
  }

  #report(): void {
    if (this.#disposed || !this.error) return;
    this.#page.paint();
    this.#page.fire("askback-error", this.error);
  }

  #keep(change: Kept, chat?: Chat): void {
    if (this.#disposed) return;
    Object.assign(this.#kept, change);
    this.#settings.shelf.write(() => Object.assign(this.#kept, chat && { snapshot: chat.snapshot() }));
  }
}

/** A `connect` may come with another copy of the engine, so an error is known by its code, not by its class. */
function asAskbackError(error: unknown): AskbackError {
  if (error instanceof Error && "code" in error && typeof error.code === "string")
    return error as AskbackError;
  return new AskbackError("internal", `${error}`);
}
