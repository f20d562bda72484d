import { Download, History } from "lucide-preact";
import type { Inspection } from "../../generated/types.js";
import { asObject, formatted, type Json, literalText } from "../document/json.js";
import { stepsOf } from "../document/steps.js";
import { Fold } from "../form/groups.js";
import { Button } from "../parts/buttons.js";
import { download } from "../parts/handover.js";
import { maybe, t } from "../words/index.js";
import { goBack, recording } from "./control.js";
import type { Call, Exchange, Recording } from "./recording.js";
import { StandIn } from "./stand-in.js";
import { callName, transcriptOf } from "./transcript.js";

export function Inspector() {
  const trial = recording.value;
  const exchanges = trial?.exchanges.value ?? [];
  const save = () => trial && download(`${trial.plan.flow.id}.transcript.json`, transcriptOf(trial));
  return (
    <section class="inspector" aria-label={t("inspector")}>
      <div class="bar">
        <h2 class="label">{t("inspector")}</h2>
        <Button
          look="link"
          icon={Download}
          label={t("saveTranscript")}
          disabled={!trial?.finished.length || Boolean(trial.plan.step)}
          onClick={save}
        />
      </div>
      <div class="turns">
        {trial?.waiting.value && (
          <StandIn
            key={`${exchanges.length} ${exchanges.at(-1)?.calls.length}`}
            flow={trial.flow}
            {...trial.waiting.value}
          />
        )}
        {trial ? (
          exchanges
            .map((exchange, index) => <Turn key={index} trial={trial} exchange={exchange} index={index} />)
            .reverse()
        ) : (
          <p class="hint">{t("noTurns")}</p>
        )}
      </div>
    </section>
  );
}

function duration(ms: number): string {
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

/** The questioner that was answered, if another took its place within the turn. */
function endedIn({ calls, outcome }: Exchange, before: Inspection | undefined) {
  const seen = [...calls, outcome].map((moment) => moment?.inspection?.ended);
  return seen.find((ended) => ended && (!before || ended.step === before.step));
}

/** Who dealt with the reply, and why. */
function verdictOf(trial: Recording, exchange: Exchange, before: Inspection | undefined) {
  const { reply, calls, outcome } = exchange;
  const relayed = calls.find(({ request }) => request.type === "task" && request.task.kind === "extract");
  const after = relayed?.inspection ?? outcome?.inspection;
  if (reply === undefined || !after) return undefined;
  const answered = stepsOf(trial.flow).find(({ id }) => id === (before ?? after).step)?.step;
  const { unsettled } = (relayed ? undefined : endedIn(exchange, before)) ?? after;
  const reason = answered?.type === "questioner" && unsettled ? maybe(`reason.${unsettled}`) : "";
  if (relayed) return { tone: "model", text: t("relayed"), reason };
  if (after.refused)
    return { tone: "refused", text: t("refused"), reason: t(`${reply}`.trim() ? "unlisted" : "emptyReply") };
  if (reason) return { tone: "default", text: t("noModelToRelay"), reason };
  return { tone: "browser", text: t(answered?.type === "agent" ? "passedToAgent" : "settled"), reason };
}

function Turn({ trial, exchange, index }: { trial: Recording; exchange: Exchange; index: number }) {
  const { reply, calls, outcome, error } = exchange;
  const before = trial.exchanges.value[index - 1]?.outcome?.inspection;
  const after = outcome?.inspection;
  const verdict = verdictOf(trial, exchange, before);
  const ended = endedIn(exchange, before);
  const picked =
    typeof reply === "object" && ("action" in reply ? [reply.action] : Object.values(reply.values));
  const said = picked ? picked.flat().join(", ") : (reply as string | undefined);
  const isPast = outcome && index < trial.exchanges.value.length - 1;
  return (
    <article class="turn" aria-label={t("turnNumber", index + 1)}>
      <header>
        <b>{index + 1}</b>
        {said === undefined ? <span>{t("start")}</span> : <q>{said}</q>}
        {isPast && <Button look="icon" icon={History} label={t("goBack")} onClick={() => goBack(index)} />}
      </header>
      {verdict && (
        <p class="how">
          <span class={`tag ${verdict.tone}`}>{verdict.text}</span> {verdict.reason}
        </p>
      )}
      {calls.map((call, index) => (
        <CallRecord key={index} call={call} />
      ))}
      {error && <p class="fault">{error}</p>}
      {after?.failure && (
        <p class="fault">
          {after.failure.step}: {after.failure.message}
        </p>
      )}
      {ended && <Values step={ended.step} values={ended.values} errors={[]} />}
      {after && <Values step={ended && after.step} values={after.values} errors={outcome.turn.fields} />}
      {after && <Outputs before={before} after={after} />}
      {outcome?.turn.output && (
        <Fold title={t("output")} open>
          <pre>{formatted(outcome.turn.output, 40)}</pre>
        </Fold>
      )}
      {after && (
        <footer>
          <span class={`tag ${after.state}`}>{after.state}</span>
          {after.status !== null && (
            <span
              class={`tag ${after.status < 100 ? "COMPLETED" : "refused"}`}
              title={maybe(`status.${after.status}`)}
            >
              STATUS {after.status}
            </span>
          )}
          {after.step && <code>{after.step}</code>}
          <span class="time">{duration(outcome.ms)}</span>
          <p>
            {[
              after.status === null ? "" : maybe(`status.${after.status}`),
              after.roundsLeft === null ? "" : t("roundsLeft", after.roundsLeft),
              t("modelTurns", after.usage.turns),
              t("tokens", after.usage.tokens),
            ].map((fact) => fact && <span key={fact}>{fact}</span>)}
          </p>
        </footer>
      )}
    </article>
  );
}

interface ValuesProps {
  /** Names the step, where a turn shows two. */
  step: string | null | undefined;
  values: Inspection["values"];
  errors: { name: string; error: string | null }[];
}

function Values({ step, values, errors }: ValuesProps) {
  if (!values.length) return null;
  return (
    <table>
      {step && <caption class="label">{step}</caption>}
      <tbody>
        {values.map(({ name, value, origin, broke }) => (
          <tr key={name}>
            <th scope="row" title={name}>
              {name}
            </th>
            <td>
              {value === null ? <span class="hint">—</span> : literalText(value as Json)}
              {broke && (
                <p class="fault">
                  {t("broke", broke)} {errors.find((field) => field.name === name)?.error}
                </p>
              )}
            </td>
            <td>{origin && <span class={`tag ${origin}`}>{t(`origin.${origin}`)}</span>}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** What steps output in this turn, and the memory if it changed. */
function Outputs({ before, after }: { before: Inspection | undefined; after: Inspection }) {
  const [earlier, later] = [before, after].map((seen) =>
    asObject({ ...seen?.outputs, memory: seen?.memory }),
  );
  const fresh = Object.entries(later ?? {}).filter(
    ([id, output]) =>
      Object.keys(asObject(output)).length && formatted(output) !== formatted(earlier?.[id] ?? null),
  );
  if (!fresh.length) return null;
  const digest = fresh.map(([id, output]) =>
    "STATUS" in asObject(output) ? `${id} (STATUS ${asObject(output).STATUS})` : id,
  );
  return (
    <Fold title={t("stepOutputs")} digest={digest.join(", ")}>
      <pre>{formatted(Object.fromEntries(fresh), 40)}</pre>
    </Fold>
  );
}

function CallRecord({ call: { request, result, ms } }: { call: Call }) {
  const { type: _type, ...asked } = request;
  const failed = result?.type.endsWith("Failed") ? t("failed") : "";
  const tokens = result && "tokens" in result && result.tokens ? t("tokens", result.tokens) : "";
  return (
    <Fold
      title={callName(request)}
      digest={[failed, tokens, ms === undefined ? "…" : duration(ms)].filter(Boolean).join(" · ")}
    >
      <span class="label">{t("request")}</span>
      <pre>{formatted(Object.values(asked)[0], 40)}</pre>
      {result && <span class="label">{t("result")}</span>}
      {result && <pre>{formatted(result, 40)}</pre>}
    </Fold>
  );
}
