// A request as a chat. The core makes its flow, and puts the answers back into the schema's shape.
import type { Chat, RepliedTurn, Values } from "../engine/chat.js";
import { openConversation } from "../engine/conversation.js";
import type { LoadCore } from "../engine/core.js";
import { AskbackError, calling } from "../engine/error.js";
import type { CheckAnswers } from "../engine/host.js";
import { loadFor } from "../engine/language.js";
import { offsetsFor } from "../engine/offset.js";
import type * as askCore from "../generated/ask.js";
import type { Flow } from "../generated/flow.js";
import type { Content, RequestOptions, Turn } from "../generated/types.js";
import { checkWhole } from "./checking.js";
import { type AnyRequest, type AskChat, type AskResult, normalised, type PlainContent } from "./request.js";
import type { AskToolInput } from "./tool.js";

export type AskCore = typeof askCore;
export type LoadAskCore = () => Promise<AskCore>;

/** The core's view of a request, which the caller frees. */
async function prepare(loadCore: LoadAskCore, options: RequestOptions): Promise<askCore.PreparedRequest> {
  await loadFor(loadCore as unknown as LoadCore, "lean", options.locale);
  const core = await loadCore();
  return calling(() => new core.PreparedRequest(options));
}

export async function openAsk(request: AnyRequest, loadCore: LoadAskCore): Promise<AskChat<unknown>> {
  const { options, validator } = normalised(request);
  const { signal, endpoint, token, transport, answer, userId, values, now, timeZone, snapshot, timeoutMs } =
    request;
  const validate = request.validate as Parameters<typeof checkWhole>[2];
  const prepared = await prepare(loadCore, options);

  /** The last content that passed every check, and its JSON before the schema made its output of it. */
  let accepted: { json: string; result: AskResult<unknown> } | undefined;
  const checkAnswers: CheckAnswers = async (answers, turn, wallTime) => {
    const content: Content = calling(() => prepared.content(answers, wallTime, offsetsFor(now, timeZone)));
    if (content.invalid) return content.invalid;
    if (turn.prompt !== "summary" && turn.state !== "done") return undefined;
    const json = JSON.stringify([content.value, content.isDeclined]);
    if (json === accepted?.json) return undefined;
    const verdict = content.isDeclined ? undefined : await checkWhole(content, validator, validate);
    if (verdict?.refusal) return verdict.refusal;
    accepted = {
      json,
      result: verdict ? { action: "accept", content: verdict.content } : { action: "decline" },
    };
    return undefined;
  };

  const given = { endpoint, token, transport, answer, userId, now, timeZone, snapshot, timeoutMs };
  const known: Values = { ...prepared.knownValues(), ...values };
  const conversation = {
    ...given,
    flow: prepared.flow(),
    values: known,
    locale: options.locale,
    checkAnswers,
  };
  const chat = await openConversation(conversation, loadCore as unknown as LoadCore).catch((error) => {
    prepared.free();
    throw error;
  });
  return withResult(
    chat,
    () => accepted?.result,
    () => prepared.free(),
    signal,
  );
}

/** Adds `result` to a chat. The texts may be a model's or a remote server's, so none of them is a link. */
function withResult(
  chat: Chat,
  completed: () => AskResult<unknown> | undefined,
  free: () => void,
  signal: AbortSignal | undefined,
): AskChat<unknown> {
  let settle: (result: AskResult<unknown>) => void;
  const result = new Promise<AskResult<unknown>>((resolve) => {
    settle = resolve;
  });
  function follow<Given extends Turn | RepliedTurn>(turn: Given): Given {
    if (turn.outcome === "exited") settle({ action: "decline" });
    else if (turn.outcome) settle((turn.outcome === "completed" && completed()) || { action: "cancel" });
    return { ...turn, links: turn.messages.map(() => []) };
  }
  let isDisposed = false;
  function dispose(): void {
    if (isDisposed) return;
    isDisposed = true;
    signal?.removeEventListener("abort", dispose);
    settle({ action: "cancel" });
    chat.dispose();
    free();
  }
  signal?.addEventListener("abort", dispose);
  if (signal?.aborted) dispose();
  return {
    result,
    start: (...given) => chat.start(...given).then(follow),
    reply: (...given) => chat.reply(...given).then(follow),
    retry: (...given) => chat.retry(...given).then(follow),
    upload: chat.upload,
    transcript: () => chat.transcript().map(({ links: _links, ...message }) => message),
    snapshot: () => chat.snapshot(),
    dispose,
  };
}

/** Calls `use` on a request that is not going to be asked here. */
async function withPrepared<Result>(
  request: AnyRequest,
  loadCore: LoadAskCore,
  use: (prepared: askCore.PreparedRequest) => Result,
): Promise<Result> {
  const prepared = await prepare(loadCore, normalised(request).options);
  try {
    return calling(() => use(prepared));
  } finally {
    prepared.free();
  }
}

export function flowOfRequest(request: AnyRequest, loadCore: LoadAskCore): Promise<Flow> {
  return withPrepared(request, loadCore, (prepared) => prepared.flow());
}

export async function verifyToolOutput(
  input: AskToolInput,
  output: unknown,
  loadCore: LoadAskCore,
): Promise<AskResult<PlainContent>> {
  const { action, content } = Object(output);
  if (action === "decline" || action === "cancel") return { action };
  if (action !== "accept")
    throw new AskbackError("invalid_input", 'the action must be "accept", "decline" or "cancel"');
  const { message, fields } = Object(input);
  await withPrepared({ message, fields }, loadCore, (prepared) => prepared.verify(content));
  return { action, content };
}
