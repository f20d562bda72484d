// A conversation whose steps run on the server.
import type { Description, Message, Turn } from "../generated/types.js";
import {
  type ConversationOptions,
  type Driver,
  type Listeners,
  type RepliedTurn,
  type Reply,
  randomId,
} from "./chat.js";
import { deviceZone } from "./clock.js";
import type { LeanCore } from "./core.js";
import { withDeadline } from "./deadline.js";
import { AskbackError, calling } from "./error.js";
import { parseSnapshot } from "./parse.js";
import { events, Follower } from "./progress.js";
import { postTurn, type Refusal, refused, TURN_TIMEOUT_MS } from "./server.js";

/** The pause before each request for a turn whose stream was dropped. */
const RECONNECT_MS = [200, 1000, 3000];

/** A request. Sent again under the same key, it is carried out only once. */
interface Sent {
  body: string;
  key: string;
}

/** What the server does not know. This is stored, so a change to it needs a new format. */
interface Kept {
  format: 1;
  flowId: string;
  token?: string;
  /** Until the token is known, the request that creates the run: repeating it is the only way to that run. */
  opening?: Sent;
  /** The answers that were refused here, each after so many of the server's messages. */
  refused: { after: number; reply: string; refusal: string; markdown?: true }[];
}

/** What the core answers to a reply that the server would refuse as unlisted. */
interface Refused {
  turn: Turn;
  messages: [Message, Message];
}

interface ChatAnswer {
  token: string;
  turn: Turn;
  transcript: Message[];
  /** How many earlier messages the server left out, and what tells it next time which ones are here. */
  transcriptFrom?: number;
  cursor?: string;
  hasSensitiveFields?: boolean;
  ignored?: boolean;
}

/** `loadCore` is called only at a restricted question, whose typed answers are screened in the page. */
export function remoteDriver(
  url: string,
  flow: Pick<Description, "id" | "locales">,
  options: ConversationOptions,
  disposal: AbortSignal,
  loadCore: (locale: string) => Promise<LeanCore>,
): Driver {
  const kept: Kept =
    options.snapshot == null
      ? { format: 1, flowId: flow.id, token: options.token, refused: [] }
      : restore(options.snapshot, flow.id);
  const timeZone = options.timeZone ?? deviceZone();
  const locale = flow.locales ? options.locale : undefined;
  let last: ChatAnswer | undefined;
  let unanswered: Sent | undefined;

  function send(request: object, listeners?: Listeners): Promise<Turn> {
    const body = JSON.stringify({
      token: kept.token,
      timeZone,
      locale,
      cursor: last?.cursor ?? "",
      ...request,
    });
    return deliver(unanswered?.body === body ? unanswered : { body, key: randomId() }, listeners);
  }

  async function deliver(sent: Sent, listeners?: Listeners): Promise<Turn> {
    unanswered = sent;
    if (!kept.token) kept.opening = sent;
    const answer = await exchange(sent, new Follower(listeners ?? {})).catch((error) => {
      // A request that was refused for good has left no run to find.
      if (error?.code !== "unavailable") kept.opening = undefined;
      throw error;
    });
    const earlier = last?.transcript.slice(0, answer.transcriptFrom ?? 0) ?? [];
    last = { ...answer, transcript: [...earlier, ...answer.transcript] };
    unanswered = kept.opening = undefined;
    kept.token = last.token;
    void screenerFor(last.turn);
    return structuredClone(last.turn);
  }

  /** The server screens an answer too, so a core that cannot be loaded costs only a request. */
  async function screenerFor({ restricted, refusal, locale }: Turn): Promise<LeanCore | undefined> {
    return restricted && refusal ? loadCore(locale).catch(() => undefined) : undefined;
  }

  /** Asks again after a stream is dropped: the turn goes on at the server, which gives its reply to the repeat. */
  async function exchange(sent: Sent, follower: Follower): Promise<ChatAnswer> {
    let dropped = false;
    async function readStream(response: Response): Promise<unknown> {
      let ignored = false;
      for await (const event of events(response)) {
        if (event.name === "turn") return { ...(event.data as ChatAnswer), ignored };
        ignored ||= event.name === "ignored";
        if (event.name === "error") throw refused((event.data as { error: Refusal }).error);
        follower.take(event);
      }
      dropped = true;
      throw new AskbackError("unavailable", `the connection to ${url} broke`);
    }
    return withDeadline(options.timeoutMs ?? TURN_TIMEOUT_MS, disposal, async (signal) => {
      for (let attempt = 0; ; attempt++) {
        try {
          return (await postTurn(url, sent, signal, readStream)) as ChatAnswer;
        } catch (error) {
          const pause = RECONNECT_MS[attempt];
          if (!dropped || !pause || signal.aborted || Object(error).code !== "unavailable") throw error;
          await new Promise((resolve) => setTimeout(resolve, pause));
          follower.restart();
        }
      }
    });
  }

  function start(message?: string, listeners?: Listeners): Promise<Turn> {
    if (last) return send({}, listeners);
    if (kept.opening && !unanswered) return deliver(kept.opening, listeners);
    // No turn has the id "start", so a run that has begun ignores the opening message.
    const { values, inputs, visitorInputs, source } = options;
    return send(
      { to: "start", message, values, ...(!kept.token && { inputs, visitorInputs, source }) },
      listeners,
    );
  }

  /** The server's last answer, which a chat that was restored has yet to fetch. */
  async function latest(): Promise<ChatAnswer> {
    if (!last && kept.token) await start();
    if (!last) throw new AskbackError("not_started", "the conversation has not started; start it first");
    return last;
  }

  async function retry(listeners?: Listeners): Promise<Turn> {
    const { turn } = await latest();
    if (turn.error?.retryable) return send({ to: turn.id, retry: true }, listeners);
    if (turn.state === "done") throw new AskbackError("finished", "the conversation is over");
    return structuredClone(turn);
  }

  async function reply(reply: Reply, to: string | undefined, listeners?: Listeners): Promise<RepliedTurn> {
    const { turn, transcript } = await latest();
    if (to !== undefined && to !== turn.id) return structuredClone(turn);
    if (turn.state === "done") throw new AskbackError("finished", "the conversation is over");
    const core = typeof reply === "string" ? await screenerFor(turn) : undefined;
    disposal.throwIfAborted();
    const refusal: Refused | null =
      core && typeof reply === "string" ? calling(() => core.screen(turn, reply)) : null;
    if (refusal) {
      const [{ text }, { text: told, markdown }] = refusal.messages;
      kept.refused.push({
        after: transcript.length,
        reply: text,
        refusal: told,
        markdown: markdown || undefined,
      });
      return refusal.turn;
    }
    const next = await send(
      { to: turn.id, ...(typeof reply === "string" ? { message: reply } : reply) },
      listeners,
    );
    return last?.ignored ? { ...next, ignored: true } : next;
  }

  function transcript(): Message[] {
    const messages = structuredClone(last?.transcript ?? []);
    for (const { after, reply, refusal, markdown } of last ? [...kept.refused].reverse() : []) {
      messages.splice(
        after,
        0,
        { role: "user", text: reply, refused: true },
        { role: "assistant", text: refusal, refused: true, ...(markdown && { markdown }) },
      );
    }
    return messages;
  }

  return {
    start,
    reply,
    retry,
    transcript,
    snapshot: () => JSON.stringify(kept),
    hasSensitiveFields: () => last?.hasSensitiveFields === true,
    dispose() {},
  };
}

function restore(snapshot: string, flowId: string): Kept {
  const kept = parseSnapshot(snapshot) as Partial<Kept>;
  const isWhole =
    kept.format === 1 &&
    typeof (kept.token ?? "") === "string" &&
    (!kept.opening || (typeof kept.opening.body === "string" && typeof kept.opening.key === "string")) &&
    Array.isArray(kept.refused) &&
    kept.refused.every((entry) => typeof entry?.reply === "string" && typeof entry.refusal === "string");
  if (!isWhole || kept.flowId !== flowId) {
    throw new AskbackError("invalid_snapshot", "the snapshot is corrupt, or belongs to another flow");
  }
  return kept as Kept;
}
