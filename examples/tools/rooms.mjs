// The meeting rooms of two sites, for flows/site-agent.json.
const ROOMS = [
  { site: "Paris", room: "Seine", seats: 4 },
  { site: "Paris", room: "Marais", seats: 12 },
  { site: "Lyon", room: "Saône", seats: 6 },
  { site: "Lyon", room: "Rhône", seats: 20 },
];
const BAD_DAY = { status: 400, body: { error: "le jour s'écrit AAAA-MM-JJ" } };

/** @type {Set<string>} */
const booked = new Set();

/** @type {(day: unknown) => boolean} */
const isDay = (day) => typeof day === "string" && /^\d{4}-\d\d-\d\d$/.test(day);

/** @type {(site: unknown, day: unknown) => typeof ROOMS} */
const free = (site, day) => ROOMS.filter((each) => each.site === site && !booked.has(`${day} ${each.room}`));

/** @type {import("./serve.mjs").Tool} */
export function freeRooms({ site, day }) {
  return isDay(day) ? { status: 200, body: { rooms: free(site, day) } } : BAD_DAY;
}

/** @type {import("./serve.mjs").Tool} */
export function bookRoom({ site, day, room }) {
  if (!isDay(day)) return BAD_DAY;
  if (!free(site, day).some((each) => each.room === room)) {
    return { status: 409, body: { error: "cette salle n'est pas libre" } };
  }
  booked.add(`${day} ${room}`);
  return { status: 201, body: { reference: `S-${100 + booked.size}` } };
}
