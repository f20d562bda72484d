import type { ConversationOptions } from "../../entries/index.js";
import type { AskbackChat } from "../element.js";
import { Shelf } from "./storage.js";

/** What the element asks for at one moment. */
export interface Settings {
  options: ConversationOptions;
  /** Differs when the element names another flow or run. */
  identity: string;
  /** Differs when its own `flow` has other content. */
  content: string;
  /** Differs when a conversation would begin in another way, as with other `inputs`. */
  basis: string;
  shelf: Shelf;
}

/** FNV-1a of a value's JSON. Comparing content lets a framework set an equal object on each render. */
function digest(value: unknown): string {
  let hash = 0x811c9dc5;
  for (const character of JSON.stringify(value)) {
    hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  }
  return (hash >>> 0).toString(36);
}

/** The element's settings, or nothing while it has not been told what to run. */
export function settingsOf(element: AskbackChat): Settings | undefined {
  const { endpoint, flowId, token, flow, inputs, values } = element;
  if (!(flow || flowId || endpoint || element.connect)) return undefined;
  const transport: ConversationOptions["transport"] =
    element.transport && ((task, context) => element.transport?.(task, context) ?? Promise.reject());
  const given = Object.entries({ endpoint, flowId, token, flow, inputs, values, transport });
  const name = flowId ?? Object(flow).id ?? digest([flow]);
  return {
    options: Object.fromEntries(given.filter(([, value]) => value != null)),
    identity: digest([endpoint, flowId, token]),
    content: digest([flow]),
    basis: digest([inputs, values, !transport, !element.connect]),
    shelf: new Shelf(element.getAttribute("persist"), [endpoint, name, element.id].join(" ")),
  };
}
