// Opening a conversation: which build to load, where its steps run, and where its tasks go.
import type { Session } from "../generated/lean.js";
import type { Description } from "../generated/types.js";
import { type Chat, type ConversationOptions, chatOver, type Run, randomId, type Transport } from "./chat.js";
import type { LeanCore, LoadCore } from "./core.js";
import { versionOf } from "./edited.js";
import { AskbackError, calling, text } from "./error.js";
import { withEverydayWords } from "./everyday.js";
import { loadFor, localeFor } from "./language.js";
import { localRun } from "./local.js";
import { parseFlow, parseSnapshot } from "./parse.js";
import { type LoadReading, type Part, partsToOpen, withReading } from "./parts.js";
import type { Report } from "./results.js";
import { address, describe, post, TASK_TIMEOUT_MS } from "./server.js";

export async function openConversation(given: ConversationOptions, loadCore: LoadCore): Promise<Chat> {
  const life = new AbortController();
  const locale = text(given?.locale ?? globalThis.document?.documentElement.lang ?? "", "locale");
  const options = { ...given, locale };
  const { flow, endpoint, flowId } = options;
  if (flow != null) return chatOver(await openGiven(options, loadCore, life.signal), life);
  if (endpoint == null || !flowId)
    throw new AskbackError("invalid_input", "give either flow, or endpoint and flowId");
  const url = address(endpoint, `flows/${encodeURIComponent(flowId)}`);
  const version = options.snapshot == null ? undefined : versionOf(options.snapshot);
  const query = version ? `?version=${encodeURIComponent(version)}` : "";
  const description = await describe(url + query, options.timeoutMs ?? TASK_TIMEOUT_MS);
  return chatOver(await openServed(loadCore, url, description, options, life.signal), life);
}

/** What loads the core for a flow, or for its description. A conversation goes on in the language that it began in. */
function loaderFor(
  loadCore: LoadCore,
  build: Description["build"],
  flow: unknown,
  options: ConversationOptions,
): (parts?: readonly Part[]) => Promise<LeanCore> {
  if (options.perform || options.build === "full") return () => loadCore("full");
  const stored = options.snapshot == null ? undefined : parseSnapshot(options.snapshot).locale;
  const locale = localeFor(flow, stored ?? options.locale);
  return (parts) => loadFor(loadCore, build, locale, parts);
}

/** A flow that the server holds. */
async function openServed(
  loadCore: LoadCore,
  url: string,
  flow: Description,
  options: ConversationOptions,
  life: AbortSignal,
): Promise<Run> {
  // A run that the site's backend created has trusted inputs, so it stays on the server.
  const isRemote =
    flow.runs === "server" ||
    options.token ||
    (options.snapshot && "flowId" in parseSnapshot(options.snapshot));
  const parts = isRemote ? [] : partsToOpen(flow.flow, options.snapshot != null);
  const load = loaderFor(loadCore, flow.build, flow, options);
  const core = await load(parts);
  const loadReading: LoadReading = () => load(["reading"]);
  if (isRemote) {
    // Only the server knows which language a run that has begun is in.
    const locales = options.token || options.snapshot ? (flow.locales ?? []) : [];
    await Promise.all(locales.map((locale) => loadFor(loadCore, flow.build, locale, parts)));
    return (await import("./remote.js")).remoteRun(core, `${url}/chat`, flow, options, life, loadReading);
  }
  const relay: Transport = (task, { signal }) => post(core, `${url}/tasks`, [], task, signal);
  const results = Object(flow.flow).results ? await import("./results.js") : undefined;
  const run = openLocal(
    core,
    flow.flow,
    flow.version,
    options,
    options.transport ?? (flow.model ? relay : undefined),
    life,
    (session) => results?.reporter(core, session, url, flow.version, options.timeoutMs, life),
    loadReading,
  );
  return withReading(run, loadReading, life);
}

/**
 * A flow that the page holds. Only the core can tell which build will do, so the smallest is tried first. It is
 * loaded whole, since such a flow goes on without a network.
 */
async function openGiven(options: ConversationOptions, loadCore: LoadCore, life: AbortSignal): Promise<Run> {
  const { endpoint, token } = options;
  const flow = parseFlow(options.flow);
  function open(core: LeanCore): Run {
    const preview: Transport = (task, { signal }) =>
      post(
        core,
        address(endpoint ?? "", "preview/tasks"),
        ["authorization", `Bearer ${token}`],
        { flow, task },
        signal,
      );
    return openLocal(
      core,
      flow,
      undefined,
      options,
      options.transport ?? (endpoint == null ? undefined : preview),
      life,
    );
  }
  for (const build of ["lean", "full"] as const) {
    try {
      const load = loaderFor(loadCore, build, flow, options);
      return open(await load());
    } catch (error) {
      if (!(error instanceof AskbackError && error.code === "needs_full")) throw error;
    }
  }
  return open(await loadCore("full"));
}

function openLocal(
  core: LeanCore,
  flow: unknown,
  version: string | undefined,
  options: ConversationOptions,
  transport: Transport | undefined,
  life: AbortSignal,
  reportFor?: (session: Session) => Report | undefined,
  loadReading?: LoadReading,
): Run {
  const { inputs, values, userId, locale, perform } = options;
  const snapshot = options.snapshot == null ? undefined : parseSnapshot(options.snapshot);
  const hasModel = perform ? options.hasModel !== false : transport !== undefined;
  const session = calling(
    () =>
      new core.Session(flow, { id: randomId(), userId, inputs, values, hasModel, locale, version, snapshot }),
  );
  try {
    if (session.runsOnServer() && !perform) {
      throw new AskbackError(
        "invalid_flow",
        "a flow with a tool or agent step runs on a server; use endpoint and flowId",
      );
    }
    return withEverydayWords(
      localRun(session, options, transport, life, reportFor?.(session), loadReading),
      session,
      life,
    );
  } catch (error) {
    session.free();
    throw error;
  }
}
