import type { FieldView } from "../../../entries/index.js";
import { logicalKey } from "../../direction.js";
import { h, icon, set } from "../../dom.js";
import type { Words } from "../../words/index.js";
import { STAR } from "../icons.js";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/**
 * A rating as one row, which is a radio group. An arrow key moves the mark, and a press, Enter or Space answers.
 * Native radios would not do: an arrow key clicks them, which would answer at the first step.
 */
export function scale(field: FieldView, words: Words, choose: (value: number) => void): HTMLElement {
  const { style, low, high } = field.scale ?? {};
  const [min, max] = [Number(field.min), Number(field.max)];
  const points = Array.from({ length: max - min + 1 }, (_, index) => {
    const value = min + index;
    const meaning = value === min ? low : value === max && high;
    const label = [style === "stars" ? words.stars(value) : value, meaning || []].flat().join(", ");
    const attributes = { type: "button", class: "point", part: "point", role: "radio", "aria-label": label };
    const point = h("button", attributes, style === "stars" ? icon(STAR) : `${value}`);
    point.onclick = () => {
      mark(index);
      choose(value);
    };
    point.onkeydown = (event) => {
      const step = STEPS[logicalKey(event)];
      if (!step || point.closest(".spent")) return;
      event.preventDefault();
      const next = (index + step + points.length) % points.length;
      mark(next);
      points[next]?.focus();
    };
    return point;
  });

  /** `chosen` is an index, or -1 for none. */
  function mark(chosen: number): void {
    for (const [index, point] of points.entries()) {
      set(point, { "aria-checked": `${index === chosen}`, tabindex: index === Math.max(chosen, 0) ? 0 : -1 });
    }
  }

  mark(typeof field.value === "number" ? field.value - min : -1);
  const ends = h("div", { class: "ends", "aria-hidden": "true" }, h("small", {}, low), h("small", {}, high));
  const row = h("div", { class: "points", role: "radiogroup", "aria-label": field.label }, ...points);
  return h("div", { class: `scale ${style}`, part: "scale" }, row, (low || high) && ends);
}
