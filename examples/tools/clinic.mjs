// A clinic's diary, for flows/clinic.json.
const TIMES = ["09:00", "11:30", "15:00"];
const DAY = new Intl.DateTimeFormat("en-GB", {
  weekday: "long",
  day: "numeric",
  month: "long",
  timeZone: "UTC",
});

/** @type {Map<unknown, unknown>} The patient of each booked slot. */
const booked = new Map();

/** The slots of the next 60 days, as choices. */
function diary() {
  const days = Array.from({ length: 60 }, (_, ahead) => new Date(Date.now() + (ahead + 1) * 86_400_000));
  return days.flatMap((day) =>
    TIMES.map((time) => ({
      value: `${day.toISOString().slice(0, 10)} ${time}`,
      label: `${DAY.format(day)}, ${time}`,
    })),
  );
}

/** @type {import("./serve.mjs").Tool} */
export function freeSlots() {
  const free = diary().filter(({ value }) => !booked.has(value));
  return { status: 200, body: { slots: free.slice(0, 4) } };
}

/** @type {import("./serve.mjs").Tool} */
export function bookSlot({ slot, patient }) {
  const known = diary().find(({ value }) => value === slot);
  if (!known || !patient) return { status: 400, body: { error: "give a slot of the diary, and a patient" } };
  if (booked.has(slot)) return { status: 409, body: { error: "the slot is taken" } };
  booked.set(slot, patient);
  return { status: 201, body: { reference: `C-${1000 + booked.size}`, label: known.label } };
}
