// Changes to a summary's rows that the conversation has not taken: unsaved ones, and refused ones.
import type { FieldView, Reply, Turn } from "../../entries/index.js";

export interface Edit {
  step: string;
  name: string;
  /** The new value. That of a sensitive row is not kept. */
  value?: unknown;
  /** What the row showed when it was edited. */
  was: string | null;
  /** Why the conversation refused the value. */
  refusal?: string;
}

type Row = Pick<FieldView, "step" | "name">;

export const isSameRow = (one: Row, other: Row): boolean =>
  one.step === other.step && one.name === other.name;

/** The edits that still stand after `reply` was taken and gave `turn`. */
export function editsAfter(edits: Edit[], reply: Reply, turn: Turn): Edit[] {
  if (turn.state === "done") return [];
  const rows = turn.summary?.rows ?? turn.fields;
  const sent = typeof reply === "object" && "values" in reply ? reply : undefined;
  return edits.flatMap((edit) => {
    const row = rows.find((row) => isSameRow(row, edit));
    if (row && row.display !== edit.was) return [];
    if (sent?.step !== edit.step || !(edit.name in sent.values)) return [edit];
    return row?.error ? [{ ...edit, refusal: row.error }] : [];
  });
}
