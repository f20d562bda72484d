// Where a conversation is stored. The launcher needs this much, and nothing else of the storage.
import type { AskbackChat } from "../element.js";

export interface Place {
  /** `false` with `persist="none"`. */
  area: "localStorage" | "sessionStorage" | false;
  key: string;
}

export function placeOf(element: AskbackChat, flowName: string | undefined): Place {
  const persist = element.getAttribute("persist");
  return {
    area: persist !== "none" && (persist === "local" ? "localStorage" : "sessionStorage"),
    key: `askback:1:${[element.endpoint, flowName, element.id].join(" ")}`,
  };
}

/** Whether the stored conversation waits for a held answer, which a closed launcher must watch for. */
export function awaitsApproval(element: AskbackChat): boolean {
  const { area, key } = placeOf(element, element.flowId);
  try {
    return area && JSON.parse(window[area][key]).held;
  } catch {
    return false;
  }
}
