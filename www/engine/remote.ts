// A conversation whose steps run on the server.
import type { Description, Message, Turn } from "../generated/types.js";
import { type ConversationOptions, type Reply, type Run, randomId } from "./chat.js";
import { wallClock } from "./clock.js";
import type { LeanCore } from "./core.js";
import { AskbackError, calling } from "./error.js";
import { parseSnapshot } from "./parse.js";
import { post, TURN_TIMEOUT_MS, withDeadline } from "./server.js";

/** What the server does not know. This is stored, so a change to it needs a new format. */
interface Kept {
  format: 1;
  flowId: string;
  token?: string;
  /** The answers that were refused here, each after so many of the server's messages. */
  refused: { after: number; reply: string; refusal: string }[];
}

interface ChatAnswer {
  token: string;
  turn: Turn;
  transcript: Message[];
  /** How many earlier messages the server left out, and what tells it next time which ones are here. */
  transcriptFrom?: number;
  cursor?: string;
}

export function remoteRun(
  core: LeanCore,
  url: string,
  flow: Description,
  options: ConversationOptions,
  life: AbortSignal,
): Run {
  const kept: Kept =
    options.snapshot == null
      ? { format: 1, flowId: flow.id, token: options.token, refused: [] }
      : restore(options.snapshot, flow.id);
  const timeZone = options.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  const now = wallClock(undefined, flow.timeZone ?? undefined, options.timeZone);
  let last: ChatAnswer | undefined;
  /** The request that has had no answer. Sent again under the same key, it is carried out only once. */
  let unanswered: { body: string; key: string } | undefined;

  async function send(request: object): Promise<Turn> {
    const body = { token: kept.token, timeZone, cursor: last?.cursor ?? "", ...request };
    if (unanswered?.body !== JSON.stringify(body))
      unanswered = { body: JSON.stringify(body), key: randomId() };
    const header = ["idempotency-key", unanswered.key] as const;
    const timeoutMs = options.timeoutMs ?? TURN_TIMEOUT_MS;
    const answer = (await withDeadline(timeoutMs, life, (signal) =>
      post(core, url, header, body, signal),
    )) as ChatAnswer;
    const earlier = last?.transcript.slice(0, answer.transcriptFrom ?? 0) ?? [];
    last = { ...answer, transcript: [...earlier, ...answer.transcript] };
    unanswered = undefined;
    kept.token = last.token;
    return structuredClone(last.turn);
  }

  // No turn has the id "start", so a run that has begun ignores the opening message.
  const start = (message?: string): Promise<Turn> =>
    send(
      last
        ? {}
        : { to: "start", message, values: options.values, inputs: kept.token ? undefined : options.inputs },
    );

  async function reply(reply: Reply, to: string | undefined): Promise<Turn> {
    if (!last && kept.token) await start();
    if (!last) throw new AskbackError("not_started", "the conversation has not started; start it first");
    const { turn, transcript } = last;
    if (to !== undefined && to !== turn.id) return structuredClone(turn);
    if (turn.state === "done") throw new AskbackError("finished", "the conversation is over");
    if (typeof reply !== "string") return send({ to: turn.id, ...reply });
    if (!calling(() => core.refuses(turn, reply, now())) || !turn.refusal)
      return send({ to: turn.id, message: reply });
    kept.refused.push({ after: transcript.length, reply, refusal: turn.refusal });
    return { ...structuredClone(turn), messages: [turn.refusal], markdown: [] };
  }

  function transcript(): Message[] {
    const messages = structuredClone(last?.transcript ?? []);
    for (const { after, reply, refusal } of last ? [...kept.refused].reverse() : []) {
      messages.splice(
        after,
        0,
        { role: "user", text: reply, refused: true },
        { role: "assistant", text: refusal, refused: true },
      );
    }
    return messages;
  }

  return { start, reply, transcript, snapshot: () => JSON.stringify(kept), dispose() {} };
}

function restore(snapshot: string, flowId: string): Kept {
  const kept = parseSnapshot(snapshot) as Partial<Kept>;
  const isWhole =
    kept.format === 1 &&
    typeof (kept.token ?? "") === "string" &&
    Array.isArray(kept.refused) &&
    kept.refused.every((entry) => typeof entry?.reply === "string" && typeof entry.refusal === "string");
  if (!isWhole || kept.flowId !== flowId) {
    throw new AskbackError("invalid_snapshot", "the snapshot is corrupt, or belongs to another flow");
  }
  return kept as Kept;
}
