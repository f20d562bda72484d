// The open days and times of a field with opening hours. The browser's own picker cannot close a day.
import type { FieldView } from "../../../entries/index.js";
import { logicalKey } from "../../direction.js";
import { h, icon, languageOf, set } from "../../dom.js";
import type { Words } from "../../words/index.js";
import { BACK, FORWARD } from "../icons.js";

type Open = NonNullable<FieldView["open"]>;

/** A day is a count of days since 1970, in UTC, where no clock changes. */
const DAY_MS = 86_400_000;
const dayOf = (text: string): number => Date.parse(text.slice(0, 10)) / DAY_MS;
const dateOf = (day: number): Date => new Date(day * DAY_MS);
const textOf = (day: number): string => dateOf(day).toISOString().slice(0, 10);

/** The first day of the month that is `months` after a day's own. */
function monthStart(day: number, months = 0): number {
  const date = dateOf(day);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + months) / DAY_MS;
}

/** Monday is 1 and Sunday 7. Monday stands in where the browser does not say. */
function firstWeekday(locale: string): number {
  const known = Object(new Intl.Locale(locale));
  return (known.getWeekInfo?.() ?? known.weekInfo)?.firstDay ?? 1;
}

const KEY_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 };

/** A month at a time, with one tab stop. The arrow keys pass over closed days, and into the next month. */
class Month {
  readonly element: HTMLElement;
  readonly #title = h("strong", { "aria-live": "polite" });
  readonly #grid = h("div", { class: "days" });
  readonly #turners: [button: HTMLButtonElement, months: number][];
  readonly #openDays: number[];
  readonly #locale: string;
  readonly #pick: (day: number) => void;
  #picked: number | undefined;
  /** The open day that has the tab stop. Its month is the one on show. */
  #cursor: number;

  /** `openDays` is in order, and has at least one. */
  constructor(openDays: number[], picked: number | undefined, words: Words, pick: (day: number) => void) {
    this.#openDays = openDays;
    this.#picked = picked;
    this.#pick = pick;
    this.#cursor = picked ?? openDays[0] ?? 0;
    this.#locale = navigator.languages.find((tag) => languageOf(tag) === words.lang) ?? words.lang;
    const turner = (label: string, outline: string) =>
      h("button", { type: "button", class: "icon repeatable", "aria-label": label }, icon(outline));
    const [previous, next] = [turner(words.previousMonth, BACK), turner(words.nextMonth, FORWARD)];
    this.#turners = [
      [previous, -1],
      [next, 1],
    ];
    for (const [button, months] of this.#turners)
      button.onclick = () => this.#show(this.#inOtherMonth(months));
    this.#grid.onkeydown = (event) => this.#move(event);
    this.element = h("div", {}, h("div", { class: "month" }, previous, this.#title, next), this.#grid);
    this.#show(this.#cursor);
  }

  #format(day: number, options: Intl.DateTimeFormatOptions): string {
    return dateOf(day).toLocaleDateString(this.#locale, { ...options, timeZone: "UTC" });
  }

  /** The nearest open day at or beyond `day`, in the direction of `step`. */
  #openFrom(day: number, step: number): number | undefined {
    return step > 0
      ? this.#openDays.find((open) => open >= day)
      : this.#openDays.findLast((open) => open <= day);
  }

  #inOtherMonth(months: number): number | undefined {
    return this.#openFrom(months > 0 ? monthStart(this.#cursor, 1) : monthStart(this.#cursor) - 1, months);
  }

  #move(event: KeyboardEvent): void {
    const step = KEY_STEPS[logicalKey(event)];
    const months = { PageUp: -1, PageDown: 1 }[event.key];
    if (!(step || months) || this.element.closest(".spent")) return;
    event.preventDefault();
    this.#show(step ? this.#openFrom(this.#cursor + step, step) : this.#inOtherMonth(months ?? 0));
    this.#focusCursor();
  }

  #focusCursor(): void {
    this.#grid.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
  }

  #show(cursor: number | undefined): void {
    if (cursor === undefined) return;
    this.#cursor = cursor;
    const [start, end] = [monthStart(cursor), monthStart(cursor, 1)];
    const blanks = (dateOf(start).getUTCDay() + 7 - firstWeekday(this.#locale)) % 7;
    const cells = Array.from(
      { length: 7 },
      (_, index): HTMLElement =>
        h("span", { "aria-hidden": "true" }, this.#format(start - blanks + index, { weekday: "short" })),
    );
    for (let day = start - blanks; day < end; day++) cells.push(day < start ? h("span") : this.#button(day));
    this.#grid.replaceChildren(...cells);
    const title = this.#format(start, { month: "long", year: "numeric" });
    if (this.#title.textContent !== title) this.#title.textContent = title;
    // Not `disabled`, which would drop the focus at the last month.
    for (const [button, months] of this.#turners) {
      set(button, { "aria-disabled": this.#inOtherMonth(months) === undefined && "true" });
    }
  }

  #button(day: number): HTMLElement {
    const attributes = {
      type: "button",
      class: "day",
      part: "day",
      "aria-label": this.#format(day, { dateStyle: "full" }),
      "aria-current": day === this.#picked && "true",
      disabled: !this.#openDays.includes(day),
      tabindex: day === this.#cursor ? 0 : -1,
    };
    const button = h("button", attributes, `${dateOf(day).getUTCDate()}`);
    button.onclick = () => {
      this.#picked = this.#cursor = day;
      for (const other of this.#grid.querySelectorAll("button")) {
        set(other, { "aria-current": other === button && "true", tabindex: other === button ? 0 : -1 });
      }
      this.#pick(day);
    };
    return button;
  }
}

/** Offers the days of a date, the times of a time, or for a datetime a day and then its times. */
export function calendar(
  field: FieldView,
  { firstDay, days, times }: Open,
  initial: unknown,
  words: Words,
  choose: (value: string) => void,
): HTMLElement {
  // A time whose day is not known yet has one nameless day, with the times of the whole week.
  const first = firstDay ? dayOf(firstDay) : 0;
  const openDays = days.flatMap((index, offset) => (index < 0 ? [] : [first + offset]));
  const element = h("div", { class: "calendar", part: "calendar", role: "group", "aria-label": field.label });
  const list = h("div", { class: "chips times", role: "group", "aria-label": words.times });

  function showTimes(day: number): void {
    const chips = (times[days[day - first] ?? -1] ?? []).map((time) => {
      const chip = h("button", { type: "button", class: "chip", part: "suggestion" }, time);
      chip.onclick = () => choose(field.type === "time" ? `${time}:00` : `${textOf(day)} ${time}:00`);
      return chip;
    });
    list.replaceChildren(...chips);
    element.append(list);
  }

  function pick(day: number): void {
    if (field.type === "date") {
      choose(textOf(day));
      return;
    }
    showTimes(day);
    list.scrollIntoView({ block: "nearest" });
  }

  if (!openDays.length) element.append(h("small", {}, words.noneOpen));
  else if (field.type === "time") showTimes(first);
  else {
    const picked = openDays.find((day) => day === dayOf(`${initial}`));
    element.append(new Month(openDays, picked, words, pick).element);
    if (picked !== undefined && field.type === "datetime") showTimes(picked);
  }
  return element;
}
