// `widget.ask()`: a chat of `askback/ask` in place of the element's own flow.
import { loadScript } from "../engine/scripts.js";
import type { AskChat, AskOptions, AskRequest, AskResult } from "../entries/ask.js";
import { localeOf } from "./dom.js";
import type { AskbackChat } from "./element.js";

/** The chat that an element shows. Each has a number of its own, since the same request may be asked twice. */
interface Asking {
  number: number;
  /** Missing while it is being opened. */
  chat?: AskChat<unknown>;
}

const importAsk = () => import("../entries/ask.js");
const askings = new WeakMap<AskbackChat, Asking>();
let count = 0;

export const askingOf = (element: AskbackChat): Asking | undefined => askings.get(element);

/** Cancels the element's request if it is still open, and forgets it. */
export function stopAsking(element: AskbackChat): void {
  askings.get(element)?.chat?.dispose();
  askings.delete(element);
}

/** `repaint` has the element follow a change of its request. */
export async function askIn(
  element: AskbackChat,
  request: AskRequest,
  options: AskOptions<never> | undefined,
  repaint: () => void,
): Promise<AskResult<unknown>> {
  stopAsking(element);
  const asking: Asking = { number: ++count };
  askings.set(element, asking);
  const isCurrent = (): boolean => askings.get(element) === asking;
  let result: AskResult<unknown> = { action: "cancel" };
  try {
    const { ask } = await loadScript(importAsk);
    const { locale = localeOf(element), transport = element.transport } = { ...request, ...options };
    asking.chat = await ask(request, { ...options, locale, transport });
    if (isCurrent()) element.open();
    else asking.chat.dispose();
    result = await asking.chat.result;
    return result;
  } finally {
    // An answered request stays in sight, until the next one.
    if (result.action === "cancel" && isCurrent()) {
      stopAsking(element);
      repaint();
    }
  }
}
