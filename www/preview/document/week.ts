/** The `weekly` of opening hours, whose keys are like `tue-sat` or `mon,wed`, as a list of ranges for each day. */

import { asList, asObject, type Json, type JsonObject, same } from "./json.js";

export const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

function daysOf(key: string): number[] {
  return key.split(",").flatMap((part) => {
    const [first = -1, last = first] = part
      .split(/[-–]/)
      .map((name) => DAYS.indexOf(name.trim().toLowerCase()));
    if (first < 0 || last < 0) return [];
    return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, offset) => (first + offset) % 7);
  });
}

export function rangesByDay(weekly: Json | undefined): Json[][] {
  const entries = Object.entries(asObject(weekly));
  return DAYS.map((_, day) =>
    entries.flatMap(([key, ranges]) => (daysOf(key).includes(day) ? asList(ranges) : [])),
  );
}

/** The inverse. Days in a row that have the same ranges share a key. */
export function weeklyOf(byDay: Json[][]): JsonObject {
  const weekly: JsonObject = {};
  let first = 0;
  for (const [day, ranges] of byDay.entries()) {
    if (same(ranges, byDay[day + 1])) continue;
    if (ranges.length) weekly[first === day ? `${DAYS[day]}` : `${DAYS[first]}-${DAYS[day]}`] = ranges;
    first = day + 1;
  }
  return weekly;
}
