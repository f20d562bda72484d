// Flows that the widget's tests share.

/** A flow of one questioner. */
export const asking = (fields, step = {}, locale = "en") => ({
  id: "sample",
  locale,
  steps: [{ id: "ask", type: "questioner", question: "First question?", maxRounds: 9, fields, ...step }],
});

export const AREA = { name: "area", label: "Area", enum: ["Inside", "Terrace", "Bar"] };
export const MENU = { name: "menu", label: "Menu", enum: ["Lunch", "Dinner"] };
export const GUESTS = { name: "guests", label: "Guests", type: "integer", min: 1, max: 12 };
export const DAY = { name: "day", label: "Day", type: "date" };
export const EXTRAS = { name: "extras", label: "Extras", enum: ["Cake", "Flowers", "Music"], multiple: true };
export const NOTE = { name: "note", label: "Note" };
export const SEAT = {
  name: "seat",
  label: "Seat",
  enum: Array.from({ length: 300 }, (_, n) => `Siège ${n + 100}`),
};

export const TABLE = asking([AREA, GUESTS]);
