// JSON texts that users supply.
import { AskbackError, text } from "./error.js";

/** A flow that may still be text. */
export function parseFlow(flow: unknown): unknown {
  if (typeof flow !== "string") return flow;
  try {
    // A byte order mark counts as white space here, but not in JSON.
    return JSON.parse(flow.trim());
  } catch (cause) {
    throw new AskbackError("invalid_flow", `the flow is not valid JSON: ${(cause as Error).message}`, {
      cause,
    });
  }
}

export function parseSnapshot(snapshot: string): Record<string, unknown> {
  try {
    const parsed = JSON.parse(text(snapshot, "snapshot"));
    if (parsed.format) return parsed;
  } catch {
    // The error below says all that is of use.
  }
  throw new AskbackError("invalid_snapshot", "the snapshot is corrupt");
}
