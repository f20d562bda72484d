import { History } from "lucide-preact";
import type { Inspection } from "../../generated/types.js";
import { asObject, formatted, type Json, literalText } from "../document/json.js";
import { Fold } from "../form/groups.js";
import { Button } from "../parts/buttons.js";
import { maybe, t } from "../words/index.js";
import { goBack, recording } from "./control.js";
import { endedIn, Handling } from "./handling.js";
import type { Call, Exchange, Recording } from "./recording.js";
import { SaveButton, SaveRefusal } from "./saving.js";
import { StandIn } from "./stand-in.js";
import { callName } from "./transcript.js";

export function Inspector() {
  const trial = recording.value;
  const exchanges = trial?.exchanges.value ?? [];
  return (
    <section class="inspector" aria-label={t("inspector")}>
      <div class="bar">
        <h2 class="label">{t("inspector")}</h2>
        <SaveButton />
      </div>
      <div class="turns">
        <SaveRefusal />
        {trial?.waiting.value && (
          <StandIn
            key={`${exchanges.length} ${exchanges.at(-1)?.calls.length}`}
            trial={trial}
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

/** What the visitor typed, picked or pressed. */
function Said({ reply }: Pick<Exchange, "reply">) {
  if (reply === undefined) return <span>{t("start")}</span>;
  if (typeof reply === "string") return <q>{reply}</q>;
  if ("retry" in reply) return <span>{t("action.retry")}</span>;
  if ("action" in reply) return <span>{t(`action.${reply.action}`)}</span>;
  const picked = (
    <q>
      {Object.values(reply.values)
        .flat()
        .map((value) => value ?? "—")
        .join(", ")}
    </q>
  );
  if (!reply.step) return picked;
  return (
    <span>
      <code>{`${reply.step}.${Object.keys(reply.values).join(", ")}`}</code> → {picked}
    </span>
  );
}

function Turn({ trial, exchange, index }: { trial: Recording; exchange: Exchange; index: number }) {
  const { reply, calls, result, error } = exchange;
  const before = trial.exchanges.value[index - 1]?.result?.inspection;
  const after = result?.inspection;
  const ended = endedIn(exchange, before);
  const outcome = result?.turn.outcome;
  // A run that is over has the state COMPLETED however it ended, so its outcome is shown instead.
  const standing = outcome?.toUpperCase() ?? after?.state;
  const isPast = result && index < trial.exchanges.value.length - 1;
  return (
    <article class="turn" aria-label={t("turnNumber", index + 1)}>
      <header>
        <b>{index + 1}</b>
        <Said reply={reply} />
        {isPast && <Button look="icon" icon={History} label={t("goBack")} onClick={() => goBack(index)} />}
      </header>
      <Handling trial={trial} exchange={exchange} before={before} />
      {calls.map((call, index) => (
        <CallRecord key={index} call={call} />
      ))}
      {after?.dropped.map(({ name, value, reason }, index) => (
        <p key={index} class="how">
          <span class="tag refused">{t("dropped")}</span> <code>{name}</code>{" "}
          <q>{literalText(value as Json)}</q> {t(`dropped.${reason}`)}
        </p>
      ))}
      {error && <p class="fault">{error}</p>}
      {after?.failure && (
        <p class="fault">
          <code>{after.failure.step}</code> {t(`failure.${after.failure.code}`)}{" "}
          <span lang="en">({after.failure.message})</span>
        </p>
      )}
      {ended && <Values step={ended.step} values={ended.values} errors={[]} />}
      {after && <Values step={ended && after.step} values={after.values} errors={result.turn.fields} />}
      {after?.status != null && <Status status={after.status} isHandoff={outcome === "handoff"} />}
      {after && <Outputs before={before} after={after} />}
      {result?.turn.output && (
        <Fold title={t("output")} open>
          <pre>{formatted(result.turn.output, 40)}</pre>
        </Fold>
      )}
      {after && (
        <footer>
          <span class={`tag ${standing}`}>{standing}</span>
          {after.step && <code>{after.step}</code>}
          <span class="time">{duration(result.ms)}</span>
          <p>
            {[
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

/** How the questioner whose values are shown has ended. */
function Status({ status, isHandoff }: { status: number; isHandoff: boolean }) {
  return (
    <p class="how">
      <span class="tag">STATUS {status}</span> {isHandoff ? t("outcome.handoff") : maybe(`status.${status}`)}
    </p>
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

function CallRecord({ call: { request, result, cause, ms } }: { call: Call }) {
  const { type: _type, ...asked } = request;
  const failed = result?.type.endsWith("Failed") || result?.type === "unavailable" ? t("failed") : "";
  const tokens = result && "tokens" in result && result.tokens ? t("tokens", result.tokens) : "";
  return (
    <>
      <Fold
        title={callName(request)}
        digest={[failed, tokens, ms === undefined ? "…" : duration(ms)].filter(Boolean).join(" · ")}
      >
        <span class="label">{t("request")}</span>
        <pre>{formatted(Object.values(asked)[0], 40)}</pre>
        {result && <span class="label">{t("result")}</span>}
        {result && <pre>{formatted(result, 40)}</pre>}
      </Fold>
      {cause && <p class="fault">{cause}</p>}
    </>
  );
}
