/** Forms in which the author plays the model, a tool or an approver. */

import { useState } from "preact/hooks";
import type { Input } from "../../generated/input.js";
import type { ModelRequest, ToolCall } from "../../generated/types.js";
import { asList, asObject, formatted, type JsonObject, parsed } from "../document/json.js";
import { listOf, TEXT } from "../document/notation.js";
import { refsIn, TOOL_OUTPUTS } from "../document/refs.js";
import { Fold } from "../form/groups.js";
import { Typed } from "../parts/typed.js";
import { t } from "../words/index.js";
import type { Recording, Waiting } from "./recording.js";
import { ResultCard } from "./result-card.js";
import { TaskForm } from "./task-form.js";

type Respond = Waiting["answer"];

export function StandIn({ request, answer, trial }: Waiting & { trial: Recording }) {
  if (request.type === "task") return <TaskForm task={request.task} trial={trial} answer={answer} />;
  if (request.type === "model") return <AgentForm request={request.request} answer={answer} />;
  if (request.type === "tool") return <ToolForm call={request.call} flow={trial.flow} answer={answer} />;
  return (
    <ResultCard
      title={t("youApprove")}
      answer={answer}
      send={t("approve")}
      failures={[[t("reject"), { type: "approval", approved: false }]]}
      result={async () => ({ type: "approval", approved: true })}
    >
      <pre>{typeof request.answer === "string" ? request.answer : formatted(request.answer, 40)}</pre>
    </ResultCard>
  );
}

/** A failure for good, and a passing one, after which the visitor may try again. */
function failuresOf(failure: Input) {
  const outage: Input = { type: "unavailable", reason: "the service is down for now" };
  return [[t("failCall"), failure] as const, [t("failForNow"), outage] as const];
}

function AgentForm({ request, answer }: { request: ModelRequest; answer: Respond }) {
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
      suggestions: asList(listOf(TEXT).read(suggestions)),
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
    <ResultCard
      title={t("you.agent")}
      answer={answer}
      failures={failuresOf({ type: "modelFailed" })}
      result={result}
    >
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
    </ResultCard>
  );
}

/** The last reply typed for each tool, since a flow is tried many times over. */
const lastReplies = new Map<string, string>();

/** A reply with an empty text for each key that the flow reads of a step; or a list, if it reads the `BODY`. */
function blankReply(flow: JsonObject, step: string): JsonObject | [] {
  const read = refsIn(flow)
    .map((ref) => ref.split("."))
    .flatMap(([root, key = ""]) => (root === step ? key : []));
  if (read.includes("BODY")) return [];
  return Object.fromEntries(read.filter((key) => !TOOL_OUTPUTS.includes(key)).map((key) => [key, ""]));
}

function ToolForm({ call, flow, answer }: { call: ToolCall; flow: JsonObject; answer: Respond }) {
  const [status, setStatus] = useState("200");
  const [body, setBody] = useState(lastReplies.get(call.tool) ?? formatted(blankReply(flow, call.step), 30));
  const result = async (): Promise<Input> => {
    if (parsed(body) === undefined) throw new Error(t("notJsonYet"));
    if (!/^[1-5]\d\d$/.test(status)) throw new Error(t("badStatus"));
    lastReplies.set(call.tool, body);
    return { type: "toolReplied", status: Number(status), body: JSON.parse(body) };
  };
  return (
    <ResultCard
      title={t("you.tool", call.tool)}
      answer={answer}
      failures={failuresOf({ type: "toolFailed", reason: "the tool did not answer" })}
      result={result}
    >
      <span class="label">{t("arguments")}</span>
      <pre>{formatted(call.arguments, 40)}</pre>
      <Typed code rows={4} label={t("toolReply")} value={body} onInput={setBody} />
      <Typed code label={t("httpStatus")} value={status} onInput={setStatus} />
    </ResultCard>
  );
}
