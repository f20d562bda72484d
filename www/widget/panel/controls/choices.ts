import { h, icon, set } from "../../dom.js";
import type { Words } from "../../words/index.js";
import { TICK } from "../icons.js";
import { unbroken } from "../text.js";

/** Past this many choices, a filter comes first. */
const MANY = 10;
/** The most buttons on show, which keeps a list of thousands quick. */
const SHOWN = 50;

export interface Choice {
  label: string;
  value: unknown;
  note?: string | null;
}

export interface Choices<Item extends Choice> {
  label: string;
  items: Item[];
  /** With `multiple`, the values that start switched on; without it, nothing. */
  toggled?: unknown[] | undefined;
  /** Marks the first choice as the expected one. */
  leading?: boolean;
  choose(picked: [Item, ...Item[]]): void;
  /** Called when a toggle is switched, with all that are on. */
  onToggle?(picked: Item[]): void;
}

/** Labels this long, such as dates with times, are easier to compare in a column. */
const LONG_LABEL = 20;

const fold = (text: string): string => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Buttons for a list of choices: each one answers, or with `toggled` they switch and one more button answers. */
export function choices<Item extends Choice>(list: Choices<Item>, words: Words): HTMLElement {
  const { items, toggled } = list;
  const picked = new Set(items.filter(({ value }) => toggled?.includes(value)));
  const submit =
    toggled && h("button", { type: "button", class: "button main", part: "submit" }, words.submit);
  const paintSubmit = () => submit?.classList.toggle("idle", !picked.size);
  const switchedOn = () => items.filter((item) => picked.has(item));
  const inColumn = items.some(({ note }) => note) || items.every(({ label }) => label.length >= LONG_LABEL);
  const buttons = h("div", { class: inColumn && !list.leading ? "chips column" : "chips" });

  function button(item: Item): HTMLElement {
    const leads = list.leading && item === items[0];
    const chip = h("button", { type: "button", class: leads ? "chip main" : "chip", part: "suggestion" });
    chip.append(icon(TICK), unbroken(item.label));
    if (item.note) chip.append(" ", h("span", { class: "note" }, item.note));
    chip.dataset.label = item.label;
    if (toggled) set(chip, { "aria-pressed": `${picked.has(item)}` });
    chip.onclick = () => {
      if (toggled) {
        if (!picked.delete(item)) picked.add(item);
        set(chip, { "aria-pressed": `${picked.has(item)}` });
        paintSubmit();
        list.onToggle?.(switchedOn());
      } else {
        tick(buttons, item.label);
        list.choose([item]);
      }
    };
    return chip;
  }

  submit?.addEventListener("click", () => {
    const [first, ...others] = switchedOn();
    if (first) list.choose([first, ...others]);
  });
  paintSubmit();

  const group = h("div", { class: "choices", role: "group", "aria-label": list.label }, buttons, submit);
  if (items.length <= MANY) {
    buttons.append(...items.map(button));
    return group;
  }

  const folded = items.map(({ label }) => fold(label));
  const labels = { "aria-label": words.filter, placeholder: words.filter };
  const filter = h("input", { type: "search", class: "box", part: "filter", autocomplete: "off", ...labels });
  const note = h("small", { role: "status" });
  const narrow = () => {
    const query = fold(filter.value.trim());
    const found = items.filter((_, index) => folded[index]?.includes(query));
    buttons.replaceChildren(...found.slice(0, SHOWN).map(button));
    note.textContent =
      found.length > SHOWN ? words.more(found.length - SHOWN) : found.length ? "" : words.noMatch;
  };
  filter.oninput = narrow;
  narrow();
  group.classList.add("many");
  buttons.before(filter);
  buttons.after(note);
  return group;
}

/** Marks the choice of this label as the one that was taken, and no other. */
export function tick(controls: HTMLElement, label: string | undefined): void {
  for (const chip of controls.querySelectorAll<HTMLElement>(".chip")) {
    chip.classList.toggle("chosen", chip.dataset.label === label);
  }
}

/** The choices that a screen reader hears with the question. */
export const spoken = (items: Choice[], words: Words): string =>
  words.listed(items.slice(0, MANY).map(({ label, note }) => (note ? `${label} (${note})` : label))) +
  (items.length > MANY ? `. ${words.more(items.length - MANY)}` : "");
