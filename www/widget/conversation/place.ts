// Where a widget stores its conversations. The launcher needs this much, and nothing else of the storage.
import type { AskbackChat } from "../element.js";

/** `false` with `persist="none"`. */
export type Area = "localStorage" | "sessionStorage" | false;

/** The widgets in the page, in the order in which they came. */
export const connectedWidgets = new Set<AskbackChat>();

export function areaOf(element: AskbackChat): Area {
  const persist = element.getAttribute("persist");
  return persist !== "none" && (persist === "local" ? "localStorage" : "sessionStorage");
}

/** How the keys of a widget's conversations with a flow begin. */
export const keyPrefixOf = (element: AskbackChat, flowName: string | undefined): string =>
  `askback:1:${[element.endpoint, flowName, element.id].join(" ")}`;

/** Whether a stored conversation waits for a held answer, which a closed launcher must watch for. */
export function awaitsApproval(element: AskbackChat): boolean {
  const [area, prefix] = [areaOf(element), keyPrefixOf(element, element.flowId)];
  try {
    return (
      area &&
      Object.entries(window[area]).some(([key, text]) => key.startsWith(prefix) && JSON.parse(text).held)
    );
  } catch {
    return false;
  }
}
