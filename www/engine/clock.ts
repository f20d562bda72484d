// The core reads no clock and holds no time zones, so the wall-clock time is worked out here.
import { AskbackError } from "./error.js";

/** An RFC 3339 time with its offset, or a function that gives one for each reply. */
export type Now = string | (() => string);

const RFC_3339 = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(\.\d+)?(Z|[+-]\d\d:\d\d)$/i;

/**
 * A clock that gives `YYYY-MM-DD HH:MM:SS`: in the flow's zone, else in the visitor's, else at the offset of
 * a fixed `now`, else in this device's zone.
 */
export function wallClock(now: Now | undefined, flowZone?: string, visitorZone?: string): () => string {
  const zone = flowZone ?? visitorZone;
  const inZone = zone === undefined ? undefined : zoneFormat(zone, flowZone !== undefined);
  function read(fixed: string | undefined): string {
    const instant =
      fixed === undefined ? new Date() : new Date(String(fixed).toUpperCase().replace(" ", "T"));
    const parts = fixed === undefined ? undefined : RFC_3339.exec(fixed);
    if (parts === null || Number.isNaN(+instant)) {
      throw new AskbackError(
        "invalid_input",
        "now must be an RFC 3339 time with an offset, like 2026-03-08T09:00:00+08:00",
      );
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
