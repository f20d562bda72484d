import type { Turn } from "../../../entries/index.js";
import { h, icon } from "../../dom.js";
import type { Words } from "../../words/index.js";
import { TICK } from "../icons.js";

/** How a finished conversation ended, in the interface's words. */
export function endingText({ outcome, error }: Turn, words: Words): string {
  if (error?.code === "rejected") return words.declined;
  if (outcome === "completed") return words.complete;
  return outcome === "incomplete" || outcome === "failed" ? words[outcome] : words.ended;
}

/** The mark at the end of the log. Only a conversation that did its job has a tick. */
export function ending(turn: Turn, words: Words, restart: (() => void) | undefined): HTMLElement {
  const mark = h("p", {}, turn.outcome === "completed" && icon(TICK), endingText(turn, words));
  const again = restart && h("button", { type: "button", class: "chip" }, words.restart);
  if (again) again.onclick = restart;
  return h("div", { class: "ending", part: "ending" }, mark, again);
}
