// The first question, as the server words it. The launcher asks for it while the panel is still on its way.
import type { Turn } from "../entries/index.js";
import type { Description } from "../generated/types.js";
import { localeOf } from "./dom.js";
import type { AskbackChat } from "./element.js";

/** What `/opening` answers. */
export interface Opening {
  build: Description["build"];
  runs: Description["runs"];
  locale: string;
  name?: string;
  /** Missing if only the conversation itself can word it. */
  turn?: Turn;
}

/** How long an answer may be shown. The server gives no question that would change within this time. */
const FRESH_MS = 60_000;

const latest = new WeakMap<
  AskbackChat,
  { request: string; at: number; answer: Promise<Opening | undefined> }
>();

function requestOf(element: AskbackChat): { url: string; body: string | undefined } | undefined {
  const { endpoint, flowId, inputs, values } = element;
  if (endpoint === undefined || !flowId || element.flow || element.connect) return undefined;
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const query = new URLSearchParams({ locale: localeOf(element), timeZone });
  const url = `${endpoint.replace(/\/+$/, "")}/v1/flows/${encodeURIComponent(flowId)}/opening?${query}`;
  const visitorInputs = element.hasAttribute("page") || undefined;
  // In a body, which stays out of access logs; and as plain text, which needs no preflight.
  return { url, body: inputs || values ? JSON.stringify({ inputs, values, visitorInputs }) : undefined };
}

/** Takes the inputs and the opening that a flow's own page carries in its HTML. */
export function takeEmbedded(element: AskbackChat): void {
  const script = element.querySelector('script[slot="opening"]');
  if (!script) return;
  script.remove();
  const { opening, inputs } = JSON.parse(script.textContent ?? "");
  element.inputs = inputs;
  const request = JSON.stringify(requestOf(element));
  if (opening) latest.set(element, { request, at: Date.now(), answer: Promise.resolve(opening) });
}

/** The opening for the element's present settings. A failure is not reported: the engine meets it too. */
export function fetchOpening(element: AskbackChat): Promise<Opening | undefined> | undefined {
  const wanted = requestOf(element);
  if (!wanted) return undefined;
  const { url, body } = wanted;
  const request = JSON.stringify(wanted);
  const last = latest.get(element);
  if (last?.request === request && Date.now() - last.at < FRESH_MS) return last.answer;
  const answer = fetch(url, { method: body ? "POST" : "GET", body })
    .then((response) => (response.ok ? response.json() : undefined))
    .catch(() => undefined);
  latest.set(element, { request, at: Date.now(), answer });
  return answer;
}
