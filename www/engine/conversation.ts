// Opening a conversation: which build to load, where its steps run, and where its tasks go.
import type { PageConversation } from "../generated/lean.js";
import type { Description } from "../generated/types.js";
import {
  type Chat,
  type ConversationOptions,
  chatOver,
  type Driver,
  randomId,
  type Transport,
} from "./chat.js";
import type { Build, LeanCore, LoadCore } from "./core.js";
import { versionOf } from "./edited.js";
import { AskbackError, calling, text } from "./error.js";
import { uploadTo } from "./files.js";
import type { HostOptions } from "./host.js";
import { loadFor, localeFor } from "./language.js";
import { localDriver } from "./local.js";
import { parseFlow, parseSnapshot } from "./parse.js";
import { remoteDriver } from "./remote.js";
import { type Report, reporter } from "./results.js";
import { address, describe, relayTask, TASK_TIMEOUT_MS } from "./server.js";
import { pageSource } from "./source.js";
import { withTagger } from "./tagger.js";

export async function openConversation(given: HostOptions, loadCore: LoadCore): Promise<Chat> {
  const disposal = new AbortController();
  const locale = text(given?.locale ?? globalThis.document?.documentElement.lang ?? "", "locale");
  const open = given?.flow == null ? openServed : openGiven;
  return chatOver(
    await open({ ...given, locale, source: given?.source ?? pageSource() }, loadCore, disposal.signal),
    disposal,
  );
}

/** Loads the core for a flow, or for its description. A conversation goes on in the language that it began in. */
function coreFor(
  loadCore: LoadCore,
  build: Build,
  flow: unknown,
  options: ConversationOptions,
): Promise<LeanCore> {
  if (options.perform || options.build === "full") return loadCore("full");
  const stored = options.snapshot == null ? undefined : parseSnapshot(options.snapshot).locale;
  return loadFor(loadCore, build, localeFor(flow, stored ?? options.locale));
}

/** What the widget has learnt from a flow's opening. */
export interface Known {
  runs?: Description["runs"];
}

/** A flow that the server holds. */
async function openServed(
  options: ConversationOptions & Known,
  loadCore: LoadCore,
  disposal: AbortSignal,
): Promise<Driver> {
  const { endpoint, flowId, snapshot, timeoutMs = TASK_TIMEOUT_MS } = options;
  if (endpoint == null || !flowId) {
    throw new AskbackError("invalid_input", "give either flow, or endpoint and flowId");
  }
  if (options.validate || options.answer) {
    const message = "validate and answer are for a flow that the page holds; a server would not know of them";
    throw new AskbackError("invalid_input", message);
  }
  const url = address(endpoint, `flows/${encodeURIComponent(flowId)}`);
  const onServer = (flow: Pick<Description, "id" | "locales"> & { version?: string }): Driver => ({
    ...remoteDriver(`${url}/chat`, flow, options, disposal, (locale) => loadFor(loadCore, "lean", locale)),
    upload: uploadTo(url, flow.version),
  });
  // Its description would add nothing but a round trip. The server picks the language.
  if (options.runs === "server" && snapshot == null) return onServer({ id: flowId, locales: [] });
  const version = snapshot == null ? undefined : versionOf(snapshot);
  const served = await describe(version ? `${url}?version=${encodeURIComponent(version)}` : url, timeoutMs);
  // A run that the site's backend created has trusted inputs, so it stays on the server.
  if (served.runs === "server" || options.token || (snapshot && "flowId" in parseSnapshot(snapshot))) {
    return onServer(served);
  }
  const core = await coreFor(loadCore, buildOf(served), served, options);
  const relay: Transport = (task, { signal }) => relayTask(core, `${url}/tasks`, task, signal);
  const keepsResults = Object(served.flow).results;
  const driver = await openLocal(core, options, disposal, {
    flow: served.flow,
    version: served.version,
    transport: options.transport ?? (served.model ? relay : undefined),
    reportFor: keepsResults
      ? (conversation) => reporter(conversation, url, served.version, options, disposal)
      : undefined,
  });
  return { ...driver, upload: uploadTo(url, served.version) };
}

/** The build that a server names for one of its flows. */
export const buildOf = ({ build }: Pick<Description, "build">): Build =>
  build === "lean" ? "lean" : "jinja";

/** A flow that the page holds. Only the core can tell which build will do, so the smallest is tried first. */
async function openGiven(
  options: ConversationOptions,
  loadCore: LoadCore,
  disposal: AbortSignal,
): Promise<Driver> {
  const { endpoint, token } = options;
  const flow = parseFlow(options.flow);
  function open(core: LeanCore): Driver {
    const preview: Transport | undefined =
      endpoint == null
        ? undefined
        : (task, { signal }) =>
            relayTask(core, address(endpoint, "preview/tasks"), { flow, task }, signal, token);
    return openLocal(core, options, disposal, { flow, transport: options.transport ?? preview });
  }
  for (const build of ["lean", "jinja"] as const) {
    try {
      return open(await coreFor(loadCore, build, flow, options));
    } catch (error) {
      if (!(error instanceof AskbackError && error.code === "needs_full")) throw error;
    }
  }
  return open(await loadCore("full"));
}

/** A flow whose steps run in the page, and where its tasks and its result go. */
interface LocalFlow {
  flow: unknown;
  /** The version that a server gave it. */
  version?: string;
  transport: Transport | undefined;
  reportFor?: (conversation: PageConversation) => Report;
}

function openLocal(
  core: LeanCore,
  options: ConversationOptions,
  disposal: AbortSignal,
  { flow, version, transport, reportFor }: LocalFlow,
): Driver {
  const { inputs, visitorInputs, values, userId, locale, perform } = options;
  const snapshot = options.snapshot == null ? undefined : text(options.snapshot, "snapshot");
  // A rehearsal, such as the preview's, tries a flow without keeping its results.
  const canKeepResults = Boolean(reportFor || perform || options.build);
  const hasModel = perform ? options.hasModel !== false : transport !== undefined;
  const setup = {
    id: randomId(),
    userId,
    inputs,
    visitorInputs,
    values,
    hasModel,
    canKeepResults,
    locale,
    version,
    snapshot,
  };
  const conversation = calling(() => new core.PageConversation(flow, setup));
  try {
    if (conversation.runsOnServer() && !perform) {
      throw new AskbackError(
        "invalid_flow",
        "a flow with a tool or agent step runs on a server; use endpoint and flowId",
      );
    }
    const driver = localDriver(conversation, options, transport, disposal, reportFor?.(conversation));
    return withTagger(driver, conversation, disposal);
  } catch (error) {
    conversation.free();
    throw error;
  }
}
