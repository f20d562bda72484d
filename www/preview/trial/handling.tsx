/** Who dealt with a reply, and why. */

import type { Inspection } from "../../generated/types.js";
import { stepsOf } from "../document/steps.js";
import { maybe, t } from "../words/index.js";
import { vetoReason } from "../words/vetoes/index.js";
import type { Exchange, Recording } from "./recording.js";

/** The questioner that was answered, if another took its place within the turn. */
export function endedIn({ calls, result }: Exchange, before: Inspection | undefined) {
  const seen = [...calls, result].map((moment) => moment?.inspection?.ended);
  return seen.find((ended) => ended && (!before || ended.step === before.step));
}

interface HandlingProps {
  trial: Recording;
  exchange: Exchange;
  /** The conversation before the reply. */
  before: Inspection | undefined;
}

export function Handling({ trial, exchange, before }: HandlingProps) {
  const { reply, calls, result } = exchange;
  const relayed = calls.find(({ request }) => request.type === "task" && request.task.kind === "extract");
  const after = relayed?.inspection ?? result?.inspection;
  if (reply === undefined || "retry" in Object(reply) || !after) return null;
  if (after.refused && !relayed) {
    return (
      <p class="how">
        <span class="tag refused">{t("refused")}</span> {t(`${reply}`.trim() ? "unlisted" : "emptyReply")}
      </p>
    );
  }
  const answered = stepsOf(trial.flow).find(({ id }) => id === (before ?? after).step)?.step;
  const wasRead = typeof reply === "string" && answered?.type !== "agent";
  const { unsettled = null, vetoes = [] } = wasRead ? (!relayed && endedIn(exchange, before)) || after : {};
  // That a free text is awaited, or that there are constraints, is not told by a veto.
  const isExplained = !unsettled || (vetoes.length > 0 && !["free_text", "constraints"].includes(unsettled));
  // With a model, a reply that is neither settled nor relayed is asked back, or kept from it.
  const [tone, handler] = relayed
    ? (["model", "relayed"] as const)
    : unsettled
      ? (["default", trial.plan.source === "none" ? "noModelToRelay" : "notRelayed"] as const)
      : (["browser", answered?.type === "agent" ? "passedToAgent" : "settled"] as const);
  return (
    <>
      <p class="how">
        <span class={`tag ${tone}`}>{t(handler)}</span> {!isExplained && maybe(`reason.${unsettled}`)}
      </p>
      {unsettled && vetoes.length > 0 && (
        <ul class="vetoes" aria-label={t("vetoes")}>
          {vetoes.map((veto, index) => (
            <li key={index}>
              {veto.text && <q>{veto.text}</q>} {vetoReason(veto)} <code>{veto.name}</code>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
