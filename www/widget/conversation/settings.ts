import type { Chat, ConversationOptions, Turn } from "../../entries/index.js";
import { askingOf } from "../asking.js";
import { localeOf } from "../dom.js";
import type { AskbackChat } from "../element.js";
import { fetchOpening } from "../opening.js";
import { digest, keysOf } from "./keys.js";
import { areaOf } from "./place.js";
import { Store } from "./storage.js";

/** What the element asks for at one moment. */
export interface Settings {
  options: ConversationOptions;
  /** The chat of `widget.ask()`, which is open already. */
  chat?: Chat;
  /** Differs when the element names another flow or run. */
  identity: string;
  /** Differs when its own `flow` has other content. */
  content: string;
  /** Differs when a conversation would begin in another way, as with other `inputs`. */
  basis: string;
  store: Store;
  /** The first turn of a new conversation, if the server can word it. */
  firstTurn(): Promise<Turn | undefined>;
}

/** The element's settings, or nothing while it has not been told what to run. */
export function settingsOf(element: AskbackChat): Settings | undefined {
  const asking = askingOf(element);
  if (asking) return asking.chat && settingsOfRequest(element, asking.number, asking.chat);
  const { endpoint, flowId, token, flow, inputs, values } = element;
  if (!(flow || flowId || endpoint || element.connect)) return undefined;
  const transport: ConversationOptions["transport"] =
    element.transport && ((task, context) => element.transport?.(task, context) ?? Promise.reject());
  const locale = localeOf(element) || undefined;
  const visitorInputs = element.hasAttribute("page") || undefined;
  const given = Object.entries({
    endpoint,
    flowId,
    token,
    flow,
    inputs,
    visitorInputs,
    values,
    locale,
    transport,
  });
  return {
    options: Object.fromEntries(given.filter(([, value]) => value != null)),
    identity: digest([endpoint, flowId, token]),
    content: digest([flow]),
    basis: digest([inputs, values, locale, !transport, !element.connect]),
    store: new Store(areaOf(element), keysOf(element)),
    // A token's run has inputs of its own, and the server cannot know what a transport's model would ask.
    firstTurn: async () => (token || transport ? undefined : (await fetchOpening(element))?.turn),
  };
}

/** Nothing of a request is stored, since the promise of its result would not outlive the page. */
function settingsOfRequest(element: AskbackChat, number: number, chat: Chat): Settings {
  const store = new Store(false, keysOf(element));
  return {
    options: {},
    chat,
    identity: `request ${number}`,
    content: digest([element.flow]),
    basis: "",
    store,
    firstTurn: async () => undefined,
  };
}
