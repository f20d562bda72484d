// A hotel with one room of each kind, for flows/hotel.json.
const ROOMS = [
  { code: "double", en: "Double", fr: "Double", beds: 2, night: 110 },
  { code: "family", en: "Family", fr: "Familiale", beds: 4, night: 160 },
  { code: "suite", en: "Suite", fr: "Suite", beds: 7, night: 260 },
];
/** A younger child sleeps in a cot. */
const BED_AGE = 3;

/** @type {Record<string, unknown>[]} */
const bookings = [];

/** @type {(code: string, stay: Record<string, unknown>) => boolean} */
function isFree(code, { check_in, check_out }) {
  const overlaps = (/** @type {Record<string, unknown>} */ other) =>
    String(other.check_in) < String(check_out) && String(check_in) < String(other.check_out);
  return !bookings.some((other) => other.room === code && overlaps(other));
}

/**
 * The free rooms that have enough beds, each with its price for the stay.
 * @param {Record<string, unknown>} stay
 */
function offers({ check_in, check_out, adults, children }) {
  const nights = (Date.parse(String(check_out)) - Date.parse(String(check_in))) / 86_400_000;
  if (!(nights >= 1) || !Array.isArray(children)) return [];
  const sleepers = Number(adults) + children.filter((child) => child?.age >= BED_AGE).length;
  const fitting = ROOMS.filter(({ code, beds }) => beds >= sleepers && isFree(code, { check_in, check_out }));
  return fitting.map((room) => ({
    ...room,
    total: room.night * nights,
  }));
}

/** @type {import("./serve.mjs").Tool} */
export function findRooms(stay) {
  return { status: 200, body: { rooms: offers(stay) } };
}

/** @type {import("./serve.mjs").Tool} */
export function bookStay(stay) {
  const offer = offers(stay).find(({ code }) => code === stay.room);
  if (!offer) return { status: 409, body: { error: "that room is not free for this stay" } };
  bookings.push(stay);
  return { status: 201, body: { reference: `H-${1000 + bookings.length}`, total: offer.total } };
}
