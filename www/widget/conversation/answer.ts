import type { FieldView, Reply, Turn } from "../../entries/index.js";

/** What the visitor gives for a turn. */
export interface Answer {
  /** What the conversation is sent. */
  reply: Reply;
  /** What the log shows until the core has worded the visitor's line. */
  label?: string;
  /** The box that it was typed in, to which it goes back if it is not taken. */
  box?: Box;
}

/** The text box, or the masked one of a sensitive field. */
export type Box = "plain" | "masked";

/** Stands in the log for a sensitive answer on its way. */
export const MASK = "••••";

export const typed = (text: string, box: Box): Answer => ({
  reply: text,
  label: box === "masked" ? MASK : text,
  box,
});

/** The field that suggestions, pickers and the keyboard are about. */
export const fieldInFocus = (turn: Turn | undefined): FieldView | undefined =>
  turn?.state === "asking" ? turn.fields.find((field) => field.asked) : undefined;

/** Whether `next` refused a text that is longer than the field in focus at `asked` allows. */
export function wasTooLong(text: string, asked: Turn, next: Turn): boolean {
  const { name, maxLength } = fieldInFocus(asked) ?? {};
  const isRefused = next.fields.some((field) => field.name === name && field.error);
  return isRefused && text.length > (maxLength ?? Infinity);
}
