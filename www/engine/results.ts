// What a conversation in the page sends to its server.
import type { PageConversation } from "../generated/lean.js";
import type { FieldView, Outcome, Turn } from "../generated/types.js";
import { withDeadline } from "./deadline.js";
import { post } from "./server.js";

/** Takes each new turn before it is shown. If it rejects, the turn is abandoned. */
export type Report = (turn: Turn) => Promise<void>;

/** A field; or, with none, a summary or a review. */
interface Place {
  step: string;
  field?: string;
}

/** How far a conversation has got, with none of its texts or values. */
interface Standing {
  at?: Place;
  reached: Place[];
  attempts: number;
  modelCalls: number;
  outcome?: Outcome | null;
}

/** `url` is that of the flow. */
export function reporter(
  conversation: Pick<PageConversation, "answerLog" | "resultLog" | "effect" | "transcript">,
  url: string,
  flowVersion: string,
  timeoutMs: number,
  disposal: AbortSignal,
): Report {
  /** The server works out the same for its own runs, in server/src/results/funnel.rs. */
  function standingAt(turn: Turn, before?: Standing): Standing {
    const { step, prompt, outcome, modelCalls } = turn;
    const isAsking = prompt === "question" || prompt === "askedBack";
    const inFocus = turn.fields.find(({ asked }) => isAsking && asked);
    const at = inFocus ? placeOf(inFocus) : step ? { step } : undefined;
    const reached = [...(before?.reached ?? [])];
    const reach = (place: Place): unknown =>
      reached.some(({ step, field }) => step === place.step && field === place.field) || reached.push(place);
    for (const { step, output } of conversation.answerLog().steps) {
      for (const [field, value] of Object.entries(output))
        if (value !== null && field !== "STATUS" && field !== "USER_RESPONSE") reach({ step, field });
    }
    for (const field of turn.fields) if (field.display != null) reach(placeOf(field));
    if (at) reach(at);
    return { at, reached, attempts: inFocus?.attempts ?? 0, modelCalls, outcome };
  }

  const restored = conversation.effect();
  let before = restored?.type === "turn" ? standingAt(restored.turn) : undefined;

  return async (turn) => {
    const { outcome, conversationId: id, locale } = turn;
    const log = conversation.resultLog();
    if (log) {
      const transcript = outcome === "handoff" ? conversation.transcript(true) : undefined;
      const result = { id, flowVersion, locale, log, transcript };
      await withDeadline(timeoutMs, disposal, (signal) =>
        post(`${url}/results`, JSON.stringify(result), signal),
      );
    }
    const after = standingAt(turn, before);
    // Nobody waits for a count. As plain text it needs no preflight, and it outlives a page that is left at once.
    const body = JSON.stringify({ flowVersion, before, after });
    fetch(`${url}/funnel`, { method: "POST", body, keepalive: true, credentials: "omit" }).catch(() => {});
    before = after;
  };
}

/** A field may be an earlier step's. In a repeat, its step has the number of the pass after a dot. */
function placeOf({ step, name }: FieldView): Place {
  return { step: step.replace(/\..*/, ""), field: name };
}
