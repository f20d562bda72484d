// A chat as React state.
import { useCallback, useEffect, useRef, useState } from "react";
import type { Chat, Reply } from "../engine/chat.js";
import type { AskbackError } from "../engine/error.js";
import type { Message, Turn } from "../generated/types.js";

export interface ChatState {
  /** The waiting turn, or the last one. There is none until the chat has started, nor in server rendering. */
  turn: Turn | undefined;
  /** The messages so far. */
  messages: Message[];
  /** Whether the chat is opening, or a reply is being handled. */
  busy: boolean;
  /** Why the chat could not open, or did not take the last reply. */
  error: AskbackError | undefined;
}

export interface ChatControls {
  /** Answers the open question, after any replies that are still on their way. It resolves to whether the chat took it. */
  reply(reply: Reply): Promise<boolean>;
  /** Repeats what failed: the opening, the last reply, or a turn whose `error` is `retryable`. */
  retry(): void;
  /** The conversation as text, for the option `snapshot`. */
  snapshot(): string | undefined;
}

const IDLE: ChatState = { turn: undefined, messages: [], busy: false, error: undefined };

/** One chat, from its opening until its component unmounts or asks for another. */
class Tracker<Opened extends Chat> implements ChatControls {
  readonly #open: (isCurrent: () => boolean) => Promise<Opened>;
  readonly #show: (state: ChatState) => void;
  #state = IDLE;
  #chat: Opened | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #failed: ((chat: Opened) => Promise<Turn>) | undefined;
  #isDisposed = false;

  constructor(open: (isCurrent: () => boolean) => Promise<Opened>, show: (state: ChatState) => void) {
    this.#open = open;
    this.#show = show;
    void this.#call((chat) => chat.start());
  }

  reply(reply: Reply): Promise<boolean> {
    return this.#call((chat) => chat.reply(reply));
  }

  retry(): void {
    if (this.#waiting === 0) void this.#call(this.#failed ?? ((chat) => chat.retry()));
  }

  snapshot(): string | undefined {
    return this.#chat?.snapshot();
  }

  dispose(): void {
    this.#isDisposed = true;
    this.#chat?.dispose();
  }

  #call(call: (chat: Opened) => Promise<Turn>): Promise<boolean> {
    this.#waiting++;
    this.#update({});
    const calling = this.#queue.then(async () => {
      const change = await this.#attempt(call);
      this.#waiting--;
      this.#failed = change.error && call;
      this.#update(change);
      return !change.error && !this.#isDisposed;
    });
    this.#queue = calling;
    return calling;
  }

  async #attempt(call: (chat: Opened) => Promise<Turn>): Promise<Partial<ChatState>> {
    // StrictMode unmounts a component at once, so the chat of that first mount is never opened.
    if (this.#isDisposed) return {};
    try {
      this.#chat ??= await this.#open(() => !this.#isDisposed);
      if (this.#isDisposed) this.#chat.dispose();
      return { turn: await call(this.#chat), messages: this.#chat.transcript(), error: undefined };
    } catch (error) {
      return { error: error as AskbackError };
    }
  }

  #update(change: Partial<ChatState>): void {
    this.#state = { ...this.#state, ...change, busy: this.#waiting > 0 };
    if (!this.#isDisposed) this.#show(this.#state);
  }
}

/** A ref that always has the value of the latest render. */
export function useLatest<Value>(value: Value): { readonly current: Value } {
  const latest = useRef(value);
  useEffect(() => {
    latest.current = value;
  });
  return latest;
}

/** Runs the chat that `open` gives, and another whenever `identity` changes. With no identity there is no chat. */
export function useTracked<Opened extends Chat>(
  identity: string | undefined,
  open: (isCurrent: () => boolean) => Promise<Opened>,
): ChatState & ChatControls {
  const [shown, show] = useState<{ identity?: string; state: ChatState }>({ state: IDLE });
  const tracker = useRef<Tracker<Opened>>(undefined);
  const latestOpen = useLatest(open);
  useEffect(() => {
    if (identity === undefined) return;
    const own = new Tracker(
      (isCurrent) => latestOpen.current(isCurrent),
      (state) => show({ identity, state }),
    );
    tracker.current = own;
    return () => {
      own.dispose();
      tracker.current = undefined;
      show({ state: IDLE });
    };
  }, [identity, latestOpen]);
  const isShown = identity !== undefined && shown.identity === identity;
  return {
    ...(isShown ? shown.state : { ...IDLE, busy: identity !== undefined }),
    reply: useCallback(async (reply) => (await tracker.current?.reply(reply)) ?? false, []),
    retry: useCallback(() => tracker.current?.retry(), []),
    snapshot: useCallback(() => tracker.current?.snapshot(), []),
  };
}

/** Options whose functions call those of the latest render, so that they never see stale props or state. */
export function withLatestFunctions<Options extends object>(latest: { readonly current: Options }): Options {
  const forward = ([key, value]: [string, unknown]): [string, unknown] => {
    // An ArkType schema is a function too.
    if (typeof value !== "function" || key === "schema") return [key, value];
    return [key, (...given: unknown[]) => (Object(latest.current)[key] ?? value)(...given)];
  };
  return Object.fromEntries(Object.entries(latest.current).map(forward)) as Options;
}
