// The core reads no clock and holds no time zones, so the wall-clock time is worked out here.
import { AskbackError } from "./error.js";

/** An RFC 3339 time with its offset, or a function that gives one for each reply. */
export type Now = string | (() => string);

const RFC_3339 = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;

export const deviceZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

/**
 * A clock that gives `YYYY-MM-DD HH:MM:SS`: in the flow's zone, else in the visitor's, else at the offset of
 * a fixed `now`, else in this device's zone. `onChanges` is told when that zone's clocks change around the time.
 * `realTime` is read unless `now` is given.
 */
export function wallClock(
  now: Now | undefined,
  flowZone?: string,
  visitorZone?: string,
  onChanges?: (last: string | undefined, next: string | undefined, minutes: number | undefined) => void,
  realTime: () => number = Date.now,
): () => string {
  const zone = flowZone ?? visitorZone;
  const inZone = zone === undefined ? undefined : zoneFormat(zone, flowZone !== undefined);
  let told: Period | undefined;
  function read(fixed: string | undefined): string {
    const instant =
      fixed === undefined ? new Date(realTime()) : new Date(String(fixed).toUpperCase().replace(" ", "T"));
    const parts = fixed === undefined ? undefined : RFC_3339.exec(fixed);
    if (parts === null || Number.isNaN(+instant)) {
      throw new AskbackError(
        "invalid_input",
        "now must be an RFC 3339 time with an offset, like 2026-03-08T09:00:00+08:00",
      );
    }
    if (onChanges && (inZone || !parts)) {
      const period = periodAround(+instant, zone, inZone);
      if (period !== told) onChanges(period.last, period.next, period.minutes);
      told = period;
    }
    if (inZone) return inZone(instant);
    if (parts) return `${parts[1]} ${parts[2]}${parts[3] ?? ":00"}`;
    return new Date(+instant - instant.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
  }
  if (typeof now === "function") return () => read(now());
  if (now === undefined) return () => read(undefined);
  const fixed = read(now);
  return () => fixed;
}

/** A stretch of time in which a zone's offset stays the same, and its ends on the wall clock. */
interface Period {
  from: number;
  until: number;
  last?: string;
  next?: string;
  /** How far the clocks go forward at `next`. */
  minutes?: number;
}

const QUARTER_HOUR = 900_000;
/** No zone changes its clocks twice within this, which is three weeks. */
const STRIDE = 2048 * QUARTER_HOUR;
/** The strides that are searched each way, which come to over half a year. */
const STRIDES = 9;

/** The latest period of each zone, since finding one takes some fifty look-ups. */
const periods = new Map<string | undefined, Period>();

function periodAround(instant: number, zone: string | undefined, inZone?: (instant: Date) => string): Period {
  const known = periods.get(zone);
  if (known && known.from <= instant && instant < known.until) return known;
  function offsetAt(time: number): number {
    if (!inZone) return -new Date(time).getTimezoneOffset() * 60_000;
    const [year = 0, month = 0, ...rest] = inZone(new Date(time)).split(/\D/).map(Number);
    return Date.UTC(year, month - 1, ...rest) - time;
  }
  const start = Math.floor(instant / QUARTER_HOUR) * QUARTER_HOUR;
  const offset = offsetAt(start);
  /** The farthest quarter of an hour that still has the offset, if the search meets another. */
  function edge(direction: number): number | undefined {
    let inside = start;
    for (let strides = 0; offsetAt(inside + direction * STRIDE) === offset; inside += direction * STRIDE) {
      if (++strides === STRIDES) return undefined;
    }
    for (let stride = STRIDE / 2; stride >= QUARTER_HOUR; stride /= 2) {
      if (offsetAt(inside + direction * stride) === offset) inside += direction * stride;
    }
    return direction > 0 ? inside + QUARTER_HOUR : inside;
  }
  const [from, until] = [edge(-1), edge(1)];
  const onWall = (time?: number) => (time ? new Date(time + offset).toISOString().slice(0, 19) : undefined);
  const period = {
    from: from ?? start - STRIDE,
    until: until ?? start + STRIDE,
    last: onWall(from),
    next: onWall(until),
    minutes: until && (offsetAt(until) - offset) / 60_000,
  };
  periods.set(zone, period);
  return period;
}

function zoneFormat(timeZone: string, isFlows: boolean): (instant: Date) => string {
  let format: Intl.DateTimeFormat;
  try {
    const n = "numeric";
    format = new Intl.DateTimeFormat("en", {
      timeZone,
      hourCycle: "h23",
      year: n,
      month: n,
      day: n,
      hour: n,
      minute: n,
      second: n,
    });
  } catch {
    const message = `unknown time zone "${timeZone}"; use an IANA name such as Europe/Paris`;
    throw new AskbackError(isFlows ? "invalid_flow" : "invalid_input", message, { path: "timeZone" });
  }
  return (instant) => {
    const part = Object.fromEntries(format.formatToParts(instant).map(({ type, value }) => [type, value]));
    return `${part.year}-${part.month}-${part.day} ${part.hour}:${part.minute}:${part.second}`;
  };
}
