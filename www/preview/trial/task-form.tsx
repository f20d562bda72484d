/** The author plays a questioner's model. The form has what the task's own result schema asks for. */

import { useEffect, useState } from "preact/hooks";
import { parseResult, promptFor } from "../../entries/authoring.js";
import type { Task } from "../../generated/types.js";
import { fieldBehind } from "../document/fields.js";
import {
  asList,
  asObject,
  asText,
  formatted,
  type Json,
  type JsonObject,
  literalText,
  valueAt,
} from "../document/json.js";
import { textIn } from "../document/locales.js";
import { fieldNotation, MOMENTS } from "../document/notation.js";
import { Fold } from "../form/groups.js";
import { Segments } from "../parts/buttons.js";
import { Copyable } from "../parts/handover.js";
import { Typed } from "../parts/typed.js";
import { maybe, t } from "../words/index.js";
import type { Recording, Waiting } from "./recording.js";
import { ResultCard } from "./result-card.js";

interface TaskFormProps {
  task: Task;
  trial: Recording;
  answer: Waiting["answer"];
}

export function TaskForm({ task, trial: { flow, plan }, answer }: TaskFormProps) {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [intent, setIntent] = useState<JsonObject>({ intent: "answer" });
  const [question, setQuestion] = useState("");
  const [raw, setRaw] = useState<string>();
  const [prompt, setPrompt] = useState<{ text: string; asked: JsonObject }>({ text: "", asked: {} });
  useEffect(() => {
    promptFor(flow, task).then(
      ({ messages, schema }) =>
        setPrompt({
          text: messages.map(({ content }) => content).join("\n\n"),
          asked: asObject(asObject(schema).properties),
        }),
      (error: Error) => setPrompt({ text: error.message, asked: {} }),
    );
  }, []);

  // An earlier step's field is named with its step.
  const fieldOf = (name: string) => {
    const keys = name.split(".");
    return fieldBehind(flow, `${keys.length > 1 ? keys[0] : task.step}.${keys.at(-1)}`) ?? {};
  };
  const given = Object.entries(typed).filter(([, text]) => text);
  const values = given.map(([name, text]) => [
    name,
    text === "null" ? null : fieldNotation(fieldOf(name)).read(text),
  ]);
  // What is typed is its own quote if the reply has it. Otherwise the whole reply is, as for a rewording.
  const quotes = given.map(([name, text]) => [name, task.reply?.includes(text) ? text : task.reply]);
  const found = {
    ...(task.kind !== "ask"
      ? { values: Object.fromEntries(values), quotes: Object.fromEntries(quotes) }
      : {}),
    ...(prompt.asked.intent ? intent : {}),
    question: question || undefined,
  };
  const text = raw ?? formatted(found, 40);

  const entries = asList(flow.faq).map((entry, faq): [Json, string] => [
    { intent: "question", faq },
    `${t("intent.question")} · ${asText(textIn(asObject(entry).question, plan.locale))}`,
  ]);
  const intents = asList(valueAt(prompt.asked, ["intent", "enum"])).map((intent): [Json, string] => [
    { intent },
    maybe(`intent.${intent}`) ?? asText(intent),
  ]);
  const placeholderOf = (name: string) => {
    const { label, type, multiple } = fieldOf(name);
    const hints = [textIn(label, plan.locale), MOMENTS[asText(type)], multiple && t("withCommas")];
    return literalText(asObject(task.proposed)[name]) || hints.filter(Boolean).join(", ");
  };

  return (
    <ResultCard
      title={t(`you.${task.kind}`)}
      answer={answer}
      failures={[[t("failCall"), { type: "taskFailed" }]]}
      result={async () => ({ type: "taskDone", result: { ...(await parseResult(task, text)) } })}
    >
      {task.reply && <q>{task.reply}</q>}
      <Segments
        label={t("view")}
        value={raw === undefined ? "form" : "raw"}
        options={[
          ["form", t("form")],
          ["raw", t("rawText")],
        ]}
        onChange={(view) => setRaw(view === "raw" ? text : undefined)}
      />
      {raw === undefined ? (
        <>
          {Object.keys(asObject(valueAt(prompt.asked, ["values", "properties"]))).map((name) => (
            <Typed
              key={name}
              label={name}
              value={asText(typed[name])}
              placeholder={placeholderOf(name)}
              onInput={(value) => setTyped({ ...typed, [name]: value })}
            />
          ))}
          {task.kind === "reflect" && <p class="hint">{t("reflectHint")}</p>}
          {intents.length > 0 && (
            <select
              aria-label={t("intent")}
              value={JSON.stringify(intent)}
              onChange={(event) => setIntent(JSON.parse(event.currentTarget.value))}
            >
              {[...intents, ...entries].map(([result, label]) => (
                <option key={label} value={JSON.stringify(result)}>
                  {label}
                </option>
              ))}
            </select>
          )}
          {prompt.asked.question && <Typed label={t("question")} value={question} onInput={setQuestion} />}
        </>
      ) : (
        <Typed code rows={6} label={t("modelsText")} value={raw} onInput={setRaw} />
      )}
      <Fold title={t("prompt")}>
        <Copyable label={t("prompt")} text={prompt.text} rows={10} />
      </Fold>
    </ResultCard>
  );
}
