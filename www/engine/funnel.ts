// Telling the server how far a conversation in the page has got, with none of its texts or values.
import type { PageConversation } from "../generated/lean.js";
import type { FieldView, Outcome, Turn } from "../generated/types.js";
import { notify } from "./server.js";

/** A field; or, with none, a summary or a review. */
interface Place {
  step: string;
  field?: string;
}

interface Standing {
  at?: Place;
  reached: Place[];
  attempts: number;
  modelCalls: number;
  outcome?: Outcome | null;
}

/** Gives a function that counts each new turn. `url` is that of the flow. */
export function funnelCounter(
  conversation: Pick<PageConversation, "answerLog" | "effect">,
  url: string,
  flowVersion: string,
): (turn: Turn) => void {
  /** The server works out the same for its own runs, in server/src/results/funnel.rs. */
  function standingAt(turn: Turn, before?: Standing): Standing {
    const { step, prompt, outcome, modelCalls } = turn;
    const isAsking = prompt === "question" || prompt === "askedBack";
    const inFocus = turn.fields.find(({ asked }) => isAsking && asked);
    const at = inFocus ? placeOf(inFocus) : step ? { step } : undefined;
    const reached = new Map<string, Place>();
    const reach = (place: Place): unknown => reached.set(`${place.step} ${place.field ?? ""}`, place);
    before?.reached.forEach(reach);
    // The log grows with each pass of a list, so it is read only when the conversation comes to a new place.
    const isNew = !at || !reached.has(`${at.step} ${at.field ?? ""}`);
    for (const { step, output } of isNew ? conversation.answerLog().steps : []) {
      for (const [field, value] of Object.entries(output))
        if (value !== null && field !== "STATUS" && field !== "USER_RESPONSE") reach({ step, field });
    }
    for (const field of turn.fields) if (field.display != null) reach(placeOf(field));
    if (at) reach(at);
    return { at, reached: [...reached.values()], attempts: inFocus?.attempts ?? 0, modelCalls, outcome };
  }

  const restored = conversation.effect();
  let latest = restored?.type === "turn" ? standingAt(restored.turn) : undefined;
  /** What the server has. After a post that failed, the next one covers both turns. */
  let counted = latest;
  let posting = Promise.resolve();

  return (turn) => {
    const after = standingAt(turn, latest);
    latest = after;
    posting = posting.then(async () => {
      if (await notify(`${url}/funnel`, { flowVersion, before: counted, after })) counted = after;
    });
  };
}

/** A field may be an earlier step's. In a repeat, its step has the number of the pass after a dot. */
function placeOf({ step, name }: FieldView): Place {
  return { step: step.replace(/\..*/, ""), field: name };
}
