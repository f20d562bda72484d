// The public face of a conversation, wherever its steps run.
import type { Flow } from "../generated/flow.js";
import type { Input } from "../generated/input.js";
import type { Action, Effect, FieldView, Inspection, Message, Task, Turn } from "../generated/types.js";
import type { Now } from "./clock.js";
import { AskbackError, text } from "./error.js";
import {
  checkedUpload,
  type FilesReply,
  type Upload,
  type UploadedFile,
  type UploadOptions,
  valuesFor,
} from "./files.js";
import type { Source } from "./source.js";

export type Values = Record<string, unknown>;

/** Typed text; values from a button or a picker, for the open step or for `step`; or one of a turn's actions. */
export type Reply = string | { values: Values; step?: string } | { action: Action };

/** The turn after a reply. It is `ignored` if a server did not take the reply, having taken an earlier one. */
export type RepliedTurn = Turn & { ignored?: true };

/** Runs a model task on your own backend. Reject with `retryable: true` to leave the turn open. */
export type Transport = (task: Task, context: { signal: AbortSignal }) => Promise<unknown>;

/** Performs an effect in the page, for a rehearsal of a flow that would run on the server. */
export type Perform = (
  effect: Exclude<Effect, { type: "turn" }>,
  context: { signal: AbortSignal },
) => Promise<Input>;

/** Why some answers are refused, by field. An entry with no message refuses nothing. */
// biome-ignore lint/suspicious/noConfusingVoidType: a function that only checks may have no return statement
export type Refusals = Record<string, string | false | null | undefined> | null | undefined | void;

export interface ConversationOptions {
  /** The address of an askback server. */
  endpoint?: string;
  /** A flow that the server holds. */
  flowId?: string;
  /** The token of a run that the site's backend created; or with `flow`, a preview server's token. */
  token?: string;
  /** A flow, as an object or as JSON text. */
  flow?: Flow | object | string;
  transport?: Transport;
  /** The flow's inputs. */
  inputs?: Values;
  /** Says that anyone can set the `inputs`, as from an address's query. They then count as a visitor's text. */
  visitorInputs?: boolean;
  /** Where the visitor came from, for the result. By default the page, its referrer's origin and its UTM values. */
  source?: Source;
  /** `sys.user_id`. A server believes none from a browser. */
  userId?: string;
  /** Field values that are already known. One that breaks its rules is asked for as usual. */
  values?: Values;
  /** Fixes the clock. By default it is the real time, at each reply. */
  now?: Now;
  /** The visitor's IANA time zone, if that is not this device's. The flow's own comes first. */
  timeZone?: string;
  /** For a flow with `locales`, the language to be nearest to. By default it is the page's. */
  locale?: string;
  /** What `chat.snapshot()` returned. `start()` then gives the waiting turn. */
  snapshot?: string;
  /** For a flow that the page holds: checks the answers so far, each time that a step has all of its own. */
  validate?(values: Values): Refusals | Promise<Refusals>;
  /** For a flow that the page holds: answers a visitor's question that its `faq` does not, or gives nothing. */
  answer?(question: string): string | null | undefined | Promise<string | null | undefined>;
  /** How long one request may take. By default 30 s, and 120 s for a turn that runs on the server. */
  timeoutMs?: number;
  /** Loads the full build even if the flow does not need it, so that the chat has `inspect()`. */
  build?: "full";
  /** Takes the place of `transport`, and lets the full build run tool and agent steps too. */
  perform?: Perform;
  /** With `perform`: whether it has a model behind it. By default it has. */
  hasModel?: boolean;
}

/** How far a turn that runs on the server has come. The turn that follows is what counts. */
export interface TurnProgress {
  /** What the flow has said so far in this turn. */
  messages: Message[];
  /** The Markdown that an agent is writing. It starts again if the model's attempt fails. */
  draft: string;
  /** Whether a tool is at work. */
  tool: boolean;
}

/** For following a turn that runs on the server. */
export interface Listeners {
  /** Gets an agent's published answer, piece by piece. */
  onText?(text: string): void;
  /** Gets the whole progress as the request leaves, and after each change. */
  onProgress?(progress: TurnProgress): void;
}

export interface Chat {
  /** Starts the conversation, with the visitor's opening message if there is one; or gives the waiting turn. */
  start(message?: string, listeners?: Listeners): Promise<Turn>;
  /** Answers the open question. With `to`, an answer to a question that is no longer open is ignored. */
  reply(reply: Reply | FilesReply, options?: { to?: string } & Listeners): Promise<RepliedTurn>;
  /** Sends a file to the server, and gives the value for its field. It answers nothing. */
  upload(file: File, field: FieldView, options?: UploadOptions): Promise<UploadedFile>;
  /** After a turn whose `error` is `retryable`, goes on from the call that failed. */
  retry(listeners?: Listeners): Promise<Turn>;
  /** The messages so far. */
  transcript(): Message[];
  /** The conversation as text, for the option `snapshot`. Without its sensitive values, it asks for those again. */
  snapshot(wanted?: { sensitive?: boolean }): string;
  /** Whether the flow has a sensitive field. For a flow on the server, that is known from its first turn on. */
  readonly hasSensitiveFields?: boolean;
  /** Aborts any request, and frees the conversation. */
  dispose(): void;
  /** In any build but the lean one, for a flow that runs in the page: a look inside. */
  inspect?(): Inspection;
}

/** Drives a conversation, in the page or on a server. It is given one call at a time, with checked arguments. */
export interface Driver extends Omit<Chat, "reply" | "upload" | "hasSensitiveFields"> {
  hasSensitiveFields(): boolean;
  /** A rehearsal has none, and its files go nowhere. */
  upload?: Upload;
  reply(reply: Reply, to: string | undefined, listeners?: Listeners): Promise<RepliedTurn>;
}

/** A chat over a driver, whose requests stop when `disposal` is aborted. */
export function chatOver(driver: Driver, disposal: AbortController): Chat {
  let busy = false;
  let open: Turn | undefined;
  function alive(): Driver {
    disposal.signal.throwIfAborted();
    return driver;
  }
  async function alone(turn: (driver: Driver) => Promise<Turn>): Promise<Turn> {
    alive();
    if (busy) throw new AskbackError("busy", "the last reply is still being handled");
    busy = true;
    try {
      open = await turn(driver);
      return open;
    } finally {
      busy = false;
    }
  }
  async function upload(file: File, field: FieldView, options?: UploadOptions): Promise<UploadedFile> {
    const { upload: send = rehearseUpload } = alive();
    return checkedUpload(send, file, field, { signal: disposal.signal, ...options });
  }
  const { inspect } = driver;
  return {
    start: (message, listeners) =>
      alone((driver) =>
        driver.start(message == null ? undefined : text(message, "the opening message"), listeners),
      ),
    reply: (reply, options) =>
      alone(async (driver) => {
        const sent =
          "files" in Object(reply)
            ? await valuesFor(reply as FilesReply, open, upload)
            : checked(reply as Reply);
        disposal.signal.throwIfAborted();
        return driver.reply(sent, options?.to, options);
      }),
    upload,
    retry: (listeners) => alone((driver) => driver.retry(listeners)),
    transcript: () => alive().transcript(),
    snapshot: (wanted) => alive().snapshot(wanted),
    get hasSensitiveFields() {
      return driver.hasSensitiveFields();
    },
    dispose() {
      if (disposal.signal.aborted) return;
      disposal.abort(new AskbackError("disposed", "the conversation was disposed of"));
      driver.dispose();
    },
    ...(inspect && { inspect: () => alive() && inspect() }),
  };
}

const rehearseUpload: Upload = async ({ name, type, size }) => ({
  id: randomId(),
  name,
  type: type || "application/octet-stream",
  size,
});

/** A reply with only the keys of its kind. */
function checked(reply: Reply): Reply {
  const { values, step, action } = Object(reply);
  if (values) return step == null ? { values } : { values, step: text(step, "step") };
  if (action) return { action: text(action, "action") as Action };
  return text(reply, "a reply that is not { values } or { action }");
}

/** 128 random bits. `crypto.randomUUID` is missing on pages that are not served over HTTPS. */
export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) =>
    part.toString(16).padStart(8, "0"),
  ).join("");
}
