// From a wall-clock time back to an instant.
import { type Now, wallClock } from "./clock.js";

/** For a wall-clock time of a conversation with these options, its minutes ahead of UTC. */
export function offsetsFor(now: Now | undefined, timeZone: string | undefined): (wall: string) => number {
  if (timeZone !== undefined || now === undefined) {
    return offsetIn(timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone);
  }
  // With no zone, a fixed clock keeps its own offset.
  const [, sign, hours, minutes] = /([+-])(\d\d):(\d\d)$/.exec(typeof now === "string" ? now : now()) ?? [];
  return () => (sign ? Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) : 0);
}

function offsetIn(timeZone: string): (wall: string) => number {
  let instant = 0;
  const clock = wallClock(() => new Date(instant).toISOString(), undefined, timeZone);
  const asUtc = (wall: string) => {
    const [year = 0, month = 1, ...rest] = wall.split(/\D/).map(Number);
    return Date.UTC(year, month - 1, ...rest);
  };
  const offsetAt = (at: number) => {
    instant = at;
    return asUtc(clock()) - at;
  };
  // The first guess is wrong only near a change of the clocks, and the second mends it.
  return (wall) => offsetAt(asUtc(wall) - offsetAt(asUtc(wall))) / 60_000;
}
