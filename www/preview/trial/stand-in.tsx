/** Forms in which the designer plays the model, a tool or an approver. */

import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { parseResult, promptFor } from "../../entries/authoring.js";
import type { Input } from "../../generated/input.js";
import type { ModelRequest, Task, ToolCall } from "../../generated/types.js";
import {
  asList,
  asObject,
  asText,
  formatted,
  type JsonObject,
  literal,
  literalText,
  parsed,
} from "../document/json.js";
import { refsIn, TOOL_OUTPUTS } from "../document/refs.js";
import { stepsOf } from "../document/steps.js";
import { MOMENTS } from "../form/field.js";
import { Fold } from "../form/groups.js";
import { Button, Segments } from "../parts/buttons.js";
import { Copyable } from "../parts/handover.js";
import { Typed } from "../parts/typed.js";
import { t } from "../words/index.js";
import type { Waiting } from "./recording.js";

type Answer = Waiting["answer"];

export function StandIn({ request, answer, flow }: Waiting & { flow: JsonObject }) {
  if (request.type === "task") return <TaskForm task={request.task} flow={flow} answer={answer} />;
  if (request.type === "model") return <AgentForm request={request.request} answer={answer} />;
  if (request.type === "tool") return <ToolForm call={request.call} flow={flow} answer={answer} />;
  return (
    <Card
      title={t("youApprove")}
      answer={answer}
      send={t("approve")}
      fail={t("reject")}
      failure={{ type: "approval", approved: false }}
      result={async () => ({ type: "approval", approved: true })}
    >
      <pre>{typeof request.answer === "string" ? request.answer : formatted(request.answer, 40)}</pre>
    </Card>
  );
}

interface CardProps {
  title: string;
  answer: Answer;
  /** Rejects with what is wrong in the form. */
  result(): Promise<Input>;
  failure: Input;
  send?: string;
  fail?: string;
  children: ComponentChildren;
}

function Card({ title, answer, result, failure, send, fail, children }: CardProps) {
  const [objection, setObjection] = useState("");
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => void form.current?.scrollIntoView({ block: "nearest" }), []);
  const submit = (event: Event) => {
    event.preventDefault();
    result().then(answer, (error: Error) => setObjection(error.message));
  };
  return (
    <form ref={form} class="turn stand-in" aria-label={title} onSubmit={submit}>
      <h3>{title}</h3>
      {children}
      {objection && (
        <p class="fault" role="alert">
          {objection}
        </p>
      )}
      <div class="buttons">
        <button type="submit" class="button main">
          {send ?? t("sendResult")}
        </button>
        <Button label={fail ?? t("failCall")} onClick={() => answer(failure)} />
      </div>
    </form>
  );
}

function TaskForm({ task, flow, answer }: { task: Task; flow: JsonObject; answer: Answer }) {
  const step = stepsOf(flow).find(({ id }) => id === task.step)?.step ?? {};
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [intent, setIntent] = useState("answer");
  const [question, setQuestion] = useState("");
  const [raw, setRaw] = useState<string>();
  const [prompt, setPrompt] = useState("");
  useEffect(() => {
    const show = (messages: { content: string }[]) =>
      setPrompt(messages.map(({ content }) => content).join("\n\n"));
    promptFor(flow, task).then(
      ({ messages }) => show(messages),
      (error: Error) => setPrompt(error.message),
    );
  }, []);

  const isOffered = (field: JsonObject) =>
    task.kind === "extract"
      ? !field.restricted
      : task.kind === "reflect" && asText(field.name) in task.proposed;
  const fields = asList(step.fields).map(asObject).filter(isOffered);
  const values = Object.fromEntries(
    fields.flatMap(({ name, type = "string", multiple }) => {
      const text = typed[asText(name)];
      const isText = type === "string" && !multiple && text !== "null";
      return text ? [[asText(name), isText ? text : literal(text)]] : [];
    }),
  );
  // The whole reply is each value's quote, so that grounding lets a reworded value through.
  const quotes = Object.fromEntries(Object.keys(values).map((name) => [name, task.reply]));
  const found =
    task.kind === "extract"
      ? { values, quotes, intent, question: question || undefined }
      : { values, quotes };
  const text = raw ?? formatted(task.kind === "ask" ? { question } : found, 40);
  const asksToo =
    task.kind === "ask" || (task.kind === "extract" && asObject(step.followUp).mode === "smart");

  return (
    <Card
      title={t(`you.${task.kind}`)}
      answer={answer}
      failure={{ type: "taskFailed" }}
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
          {fields
            .map((field) => [asText(field.name), field] as const)
            .map(([name, field]) => (
              <Typed
                key={name}
                label={name}
                value={asText(typed[name])}
                placeholder={
                  literalText(asObject(task.proposed)[name]) ||
                  [field.label, MOMENTS[asText(field.type)]].filter(Boolean).join(", ")
                }
                onInput={(value) => setTyped({ ...typed, [name]: value })}
              />
            ))}
          {task.kind === "reflect" && <p class="hint">{t("reflectHint")}</p>}
          {task.kind === "extract" && (
            <Segments
              label="intent"
              value={intent}
              options={(["answer", "confirm", "deny", "exit"] as const).map((word) => [
                word,
                t(`intent.${word}`),
              ])}
              onChange={setIntent}
            />
          )}
          {asksToo && <Typed label={t("question")} value={question} onInput={setQuestion} />}
        </>
      ) : (
        <Typed code rows={6} label={t("modelsText")} value={raw} onInput={setRaw} />
      )}
      <Fold title={t("prompt")}>
        <Copyable label={t("prompt")} text={prompt} rows={10} />
      </Fold>
    </Card>
  );
}

function AgentForm({ request, answer }: { request: ModelRequest; answer: Answer }) {
  const [act, setAct] = useState("");
  const [text, setText] = useState("");
  const [suggestions, setSuggestions] = useState("");
  const [restricted, setRestricted] = useState(false);
  const choose = (name: string) => {
    const properties = asObject(
      asObject(request.tools.find((tool) => tool.name === name)?.parameters).properties,
    );
    const blanks = Object.fromEntries(Object.keys(properties).map((key) => [key, ""]));
    setAct(name);
    setText(name && name !== "ask_user" ? formatted(blanks, 30) : "");
  };
  const result = async (): Promise<Input> => {
    const asking = {
      question: text,
      suggestions: suggestions.split(/[,，]/).filter((one) => one.trim()),
      restricted,
    };
    const call = {
      id: `call_${request.messages.length}`,
      name: act,
      arguments: act === "ask_user" ? JSON.stringify(asking) : text,
    };
    return { type: "modelReplied", message: act ? { text: "", calls: [call] } : { text, calls: [] } };
  };
  const last = request.messages.at(-1);
  return (
    <Card title={t("you.agent")} answer={answer} failure={{ type: "modelFailed" }} result={result}>
      {last?.role === "user" && <q>{last.text}</q>}
      {last?.role === "tool" && <pre class={last.isError ? "bad" : ""}>{last.content}</pre>}
      <select aria-label={t("agentAct")} value={act} onChange={(event) => choose(event.currentTarget.value)}>
        <option value="">{t("giveAnswer")}</option>
        {request.tools.map(({ name }) => (
          <option key={name} value={name}>
            {name === "ask_user" ? t("askUser") : t("callTool", name)}
          </option>
        ))}
      </select>
      <Typed
        rows={3}
        code={act !== "" && act !== "ask_user"}
        label={t(act === "ask_user" ? "question" : act ? "arguments" : "answer")}
        value={text}
        onInput={setText}
      />
      {act === "ask_user" && (
        <>
          <Typed
            label={t("suggestions")}
            placeholder="Paris, Lyon"
            value={suggestions}
            onInput={setSuggestions}
          />
          <label class="toggle">
            <input type="checkbox" checked={restricted} onChange={() => setRestricted(!restricted)} />
            {t("restricted")}
          </label>
        </>
      )}
      <Fold title={t("prompt")}>
        <pre>{request.system}</pre>
      </Fold>
    </Card>
  );
}

/** The last reply typed for each tool, since a flow is tried many times over. */
const lastReplies = new Map<string, string>();

/** A reply with an empty text for each key that the flow reads of a step. */
function blankReply(flow: JsonObject, step: string): JsonObject {
  const read = refsIn(flow)
    .map((ref) => ref.split("."))
    .filter(([root]) => root === step);
  const keys = read.map(([, key = ""]) => key).filter((key) => !TOOL_OUTPUTS.includes(key));
  return Object.fromEntries(keys.map((key) => [key, ""]));
}

function ToolForm({ call, flow, answer }: { call: ToolCall; flow: JsonObject; answer: Answer }) {
  const [status, setStatus] = useState("200");
  const [body, setBody] = useState(lastReplies.get(call.tool) ?? formatted(blankReply(flow, call.step), 30));
  const result = async (): Promise<Input> => {
    if (parsed(body) === undefined) throw new Error(t("notJsonYet"));
    if (!/^[1-5]\d\d$/.test(status)) throw new Error(t("badStatus"));
    lastReplies.set(call.tool, body);
    return { type: "toolReplied", status: Number(status), body: JSON.parse(body) };
  };
  return (
    <Card
      title={t("you.tool", call.tool)}
      answer={answer}
      failure={{ type: "toolFailed", reason: "the tool did not answer" }}
      result={result}
    >
      <span class="label">{t("arguments")}</span>
      <pre>{formatted(call.arguments, 40)}</pre>
      <Typed code rows={4} label={t("toolReply")} value={body} onInput={setBody} />
      <Typed code label={t("httpStatus")} value={status} onInput={setStatus} />
    </Card>
  );
}
