import { pageSource } from "../../engine/source.js";
import {
  AskbackError,
  answersIn,
  type Chat,
  type ConversationOptions,
  type Listeners,
  type Message,
  type RepliedTurn,
  type Turn,
  type TurnProgress,
} from "../../entries/index.js";
import { type Answer, typed } from "./answer.js";
import { type Edit, editsAfter } from "./edits.js";
import type { Settings } from "./settings.js";
import { hasAnswer, type Kept, type Store } from "./storage.js";

/** What a conversation needs of the page. */
export interface Surroundings {
  connect(options: ConversationOptions): Promise<Chat>;
  /** Called after each change of the conversation's public state. */
  paint(): void;
  /** Leaves for the address that a finished flow names. */
  redirect(url: string): void;
  fire(type: "askback-turn" | "askback-done" | "askback-error", detail: unknown, more?: object): void;
}

/** One visitor's conversation: drives a chat, and keeps it in storage. It touches no DOM. */
export class Conversation {
  turn: RepliedTurn | undefined;
  /** What the turn under way has brought so far. */
  progress: TurnProgress | undefined;
  error: AskbackError | undefined;
  readonly #page: Surroundings;
  #settings: Settings;
  #store: Store;
  #kept: Kept;
  #queue: Answer[];
  /** Typed text that was on its way at a reload, and that the conversation did not take. */
  #cutOff: string | undefined;
  #chat: Chat | undefined;
  /** The call to the chat that is under way. */
  #call: Promise<void> | undefined;
  /** The answer on its way. */
  #answer: Answer | undefined;
  /** The first turn as the server worded it, while it is shown in place of the chat's own. */
  #early: Turn | undefined;
  #disposed = false;

  constructor(settings: Settings, page: Surroundings) {
    this.#settings = settings;
    this.#page = page;
    const { identity, basis, store } = settings;
    this.#store = store;
    this.#kept = store.read(basis);
    if (this.#kept.identity !== identity) this.#kept = { identity, basis };
    else if (this.#kept.basis !== basis && !this.answered) this.#forget();
    this.#kept.source ??= pageSource();
    this.#queue = (this.#kept.queued ?? []).map((text) => typed(text, "plain"));
    store.clearUnused();
  }

  /** The log: the finished turns, and what there is of the one under way. */
  get messages(): Message[] {
    // A stored first question that nobody answered may be out of date, so it waits to be confirmed.
    const { messages = [], sent }: Kept = this.turn || this.answered ? this.#kept : {};
    const label = this.#answer?.label ?? (this.#call && sent);
    const { messages: said = [], draft } = this.progress ?? {};
    return [
      ...(this.#early ? messagesOf(this.#early) : messages),
      ...(label ? [{ role: "user" as const, text: label }] : []),
      ...said,
      ...(draft ? [{ role: "assistant" as const, text: draft, markdown: true }] : []),
    ];
  }

  /** Whether the visitor has said anything that starting again would lose. */
  get answered(): boolean {
    return this.sending || hasAnswer(this.#kept);
  }

  /** Whether an answer is on its way, perhaps since before a reload. */
  get sending(): boolean {
    return Boolean(this.#answer || this.#kept.sent);
  }

  /** Whether the visitor has to wait for a turn. */
  get waiting(): boolean {
    return Boolean(this.#answer || (this.#call && !this.#early));
  }

  /** Whether an answer can be given now. */
  get accepts(): boolean {
    return Boolean(this.turn && !this.isClosed && !this.waiting && !this.#disposed);
  }

  /** Whether the turn on show takes no answer. */
  get isClosed(): boolean {
    return this.turn?.state === "done" || Boolean(this.turn?.held);
  }

  get isDisposed(): boolean {
    return this.#disposed;
  }

  get locale(): string | undefined {
    return this.turn?.locale ?? this.#kept.locale;
  }

  get draft(): string {
    return this.#kept.draft ?? "";
  }

  set draft(draft: string) {
    this.#keep({ draft });
  }

  /** The typed messages that wait their turn. Those of the masked box are not stored. */
  get queue(): Answer[] {
    return this.#queue;
  }

  set queue(queue: Answer[]) {
    this.#queue = queue;
    this.#keep({ queued: queue.flatMap(({ box, reply }) => (box === "plain" ? [`${reply}`] : [])) });
    this.#page.paint();
  }

  get edits(): Edit[] {
    return this.#kept.edits ?? [];
  }

  set edits(edits: Edit[]) {
    this.#keep({ edits });
  }

  /** Gives the text that a reload cut off, once. */
  takeCutOff(): string | undefined {
    const text = this.#cutOff;
    this.#cutOff = undefined;
    return text;
  }

  /** Whether these settings name the flow and the run that it was made for. */
  isFor({ identity, content }: Settings): boolean {
    return identity === this.#settings.identity && content === this.#settings.content;
  }

  /** Takes the element's present settings, unless they ask for another conversation. */
  adopt(settings: Settings): boolean {
    const { content, basis } = this.#settings;
    const store = this.#store;
    // The site has replaced its flow on purpose, so there is nothing to carry on.
    if (content !== settings.content) store.clear();
    if (!this.isFor(settings) || (basis !== settings.basis && !this.answered)) return false;
    this.#settings = settings;
    if (store.area !== settings.store.area) {
      store.clear();
      // Under the same key: a conversation keeps the inputs that it began with.
      this.#store = store.in(settings.store.area);
      this.#keep({}, this.turn && !this.#call ? this.#chat : undefined);
    }
    return true;
  }

  /** Fetches the first turn, or the waiting one. */
  async start(): Promise<void> {
    if (!this.answered && !this.#kept.inherited) void this.#showEarly();
    await this.#attempt(async (listeners) => (await this.#connected()).start(undefined, listeners));
    const stale = this.error?.code === "invalid_snapshot" || this.error?.code === "unknown_run";
    if (stale && this.#kept.snapshot && (this.#kept.done || !this.answered)) {
      // Nothing in it is worth troubling the visitor for.
      this.#forget();
      return this.#startAnew();
    }
    this.#report();
  }

  /** Resolves to whether the conversation took the answer. */
  async answer(answer: Answer): Promise<boolean> {
    const asked = this.turn;
    if (!asked) return false;
    const { reply, box } = answer;
    this.#answer = answer;
    this.error = undefined;
    this.#keep({ sent: box === "plain" ? answer.label : undefined });
    this.#page.paint();
    if (this.#early) await (this.#call ?? this.start());
    const chat = this.#chat;
    // If the chat's own first question is not the one that was shown, the answer was not meant for it.
    const isSent = chat && !this.error && this.turn === asked;
    if (isSent) await this.#attempt((listeners) => chat.reply(reply, { ...listeners, to: asked.id }), answer);
    else this.#settle();
    if (this.#disposed) return false;
    const isTaken = Boolean(isSent && !this.error && !this.turn?.ignored);
    if (isSent) this.#report();
    else this.#page.paint();
    return isTaken;
  }

  /** Sends a file to the server, once the chat has loaded. */
  async upload(...sent: Parameters<Chat["upload"]>): ReturnType<Chat["upload"]> {
    if (this.#early) await (this.#call ?? this.start());
    if (!this.#chat) throw new AskbackError("unavailable", "the conversation has not started");
    return this.#chat.upload(...sent);
  }

  /** Goes on with a run that failed on a passing fault. */
  async retry(): Promise<void> {
    const chat = this.#chat;
    if (!chat || this.#call) return;
    await this.#attempt((listeners) => chat.retry(listeners));
    this.#report();
  }

  /** Looks whether a held answer has been released. Being offline for one look is not worth a word. */
  async poll(): Promise<void> {
    try {
      const turn = await this.#chat?.start();
      if (turn && JSON.stringify(turn) !== JSON.stringify(this.turn)) this.#accept(turn);
    } catch (error) {
      if (error instanceof AskbackError && error.code === "unavailable") return;
      this.#fail(error);
      this.#report();
    }
  }

  /** Replaces a conversation that cannot go on by a new one, with the same log and every step's answers. */
  carryOn(): Promise<void> {
    const { snapshot, values: open, messages } = this.#kept;
    const values = snapshot ? answersIn(snapshot, open) : open;
    this.#keep({
      snapshot: undefined,
      publicSnapshot: undefined,
      values,
      inherited: messages?.length,
      done: false,
    });
    return this.#startAnew();
  }

  /** Removes it from storage. */
  erase(): void {
    this.#store.clear();
  }

  dispose(): void {
    this.#disposed = true;
    this.#chat?.dispose();
  }

  /** Shows the server's wording of the first turn, unless the chat has been quicker or began with another. */
  async #showEarly(): Promise<void> {
    const turn = await this.#settings.firstTurn();
    if (!turn || this.turn || !this.#call || this.#disposed) return;
    if (this.#kept.messages?.some(({ text }, index) => text !== turn.messages[index])) return;
    // A copy, since the chat's own turn is merged into it.
    this.turn = this.#early = { ...turn };
    this.#page.paint();
  }

  /** Drops all that is stored but the visitor's text. */
  #forget(): void {
    const { identity, basis } = this.#settings;
    this.#kept = { identity, basis, draft: this.draft, source: pageSource() };
  }

  #startAnew(): Promise<void> {
    this.#chat?.dispose();
    this.#chat = this.turn = this.#early = undefined;
    return this.start();
  }

  async #connected(): Promise<Chat> {
    this.#chat ??= await this.#connect();
    if (this.#disposed) this.#chat.dispose();
    return this.#chat;
  }

  async #connect(): Promise<Chat> {
    const { snapshot, values, source } = this.#kept;
    const options = { ...this.#settings.options, source };
    if (snapshot) return this.#page.connect({ ...options, snapshot });
    if (!values) return this.#page.connect(options);
    return this.#page.connect({ ...options, values: { ...options.values, ...values } });
  }

  /** Makes one call to the chat, which carries `answer` if there is one, and takes its turn or its error. */
  #attempt(call: (listeners: Listeners) => Promise<Turn>, answer?: Answer): Promise<void> {
    const onProgress = (progress: TurnProgress): void => {
      // The first comes as a request leaves. With this snapshot, a reload finds the run that it creates.
      if (!this.progress) this.#keep({}, this.#chat);
      this.progress = progress;
      this.#page.paint();
    };
    const finish = (): void => {
      this.#call = this.progress = undefined;
      if (answer) this.#settle();
    };
    this.error = undefined;
    this.#call = (async () => {
      try {
        // Deferred, so that `#call` is set before anything is painted, even if the call throws at once.
        const turn = await Promise.resolve({ onProgress }).then(call);
        finish();
        if (answer && !(turn as RepliedTurn).ignored)
          this.#kept.edits = editsAfter(this.edits, answer.reply, turn);
        this.#accept(turn);
      } catch (error) {
        finish();
        this.#fail(error);
      }
    })();
    this.#page.paint();
    return this.#call;
  }

  /** The answer is no longer on its way. */
  #settle(): void {
    this.#answer = undefined;
    this.#keep({ sent: undefined });
  }

  #accept(turn: Turn): void {
    if (this.#disposed || !this.#chat) return;
    const { inherited = 0, done, sent, messages: before = [] } = this.#kept;
    const messages = [...before.slice(0, inherited), ...this.#chat.transcript()];
    // The same object, so that buttons that the visitor is already using are not painted anew.
    this.turn = this.#early && looksAlike(this.#early, turn) ? Object.assign(this.#early, turn) : turn;
    this.#early = undefined;
    const isOver = turn.state === "done" && !turn.error?.retryable;
    const fields = [...turn.fields, ...(turn.summary?.rows ?? [])];
    this.#kept.sensitive ||= this.#chat.hasSensitiveFields || fields.some(({ sensitive }) => sensitive);
    const values = turn.state === "done" ? undefined : turn.values;
    // Kept before it is fired: a listener may leave the page, and the result must not be reported twice.
    this.#keep({ messages, values, locale: turn.locale, held: turn.held, done: isOver }, this.#chat);
    // A reload cut this text off. A server may have taken it all the same.
    if (sent && !this.#answer) {
      this.#settle();
      if (!messages.slice(before.length).some(({ role }) => role === "user")) this.#cutOff = sent;
    }
    this.#page.paint();
    this.#page.fire("askback-turn", turn);
    if (turn.state !== "done" || done) return;
    if (turn.error) this.#page.fire("askback-error", new AskbackError(turn.error.code, turn.error.message));
    else this.#page.fire("askback-done", turn.output, { conversationId: turn.conversationId });
    if (turn.redirect) this.#page.redirect(turn.redirect);
  }

  #fail(error: unknown): void {
    this.error = asAskbackError(error);
    const { code } = this.error;
    const cannotStart = this.#early && code !== "unavailable";
    // No answer to the open question can ever be taken, so it is not left open.
    if (cannotStart || (code === "unknown_run" && this.#settings.options.token)) {
      this.turn = this.#early = undefined;
    }
  }

  #report(): void {
    if (this.#disposed || !this.error) return;
    this.#page.paint();
    this.#page.fire("askback-error", this.error);
  }

  #keep(change: Kept, chat?: Chat): void {
    if (this.#disposed) return;
    Object.assign(this.#kept, change);
    this.#store.write(() => {
      if (!chat) return this.#kept;
      const isShared = this.#kept.sensitive && this.#store.area === "localStorage";
      const publicSnapshot = isShared ? chat.snapshot({ sensitive: false }) : undefined;
      return Object.assign(this.#kept, { snapshot: chat.snapshot(), publicSnapshot });
    });
  }
}

const messagesOf = ({ messages, links }: Turn): Message[] =>
  messages.map((text, index) => ({ role: "assistant", text, links: links[index] }));

function looksAlike(one: Turn, other: Turn): boolean {
  const look = ({ id, messages, suggestions }: Turn): string =>
    JSON.stringify([id, messages, suggestions.map(({ label, value }) => [label, value])]);
  return look(one) === look(other);
}

/** A `connect` may come with another copy of the engine, so an error is known by its code, not by its class. */
function asAskbackError(error: unknown): AskbackError {
  if (error instanceof Error && "code" in error && typeof error.code === "string")
    return error as AskbackError;
  return new AskbackError("internal", `${error}`);
}
