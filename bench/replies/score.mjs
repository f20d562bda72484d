// Grades what a conversation takes from a reply against what the reply means.
import { isDeepStrictEqual } from "node:util";
import { emptyModel, openCase } from "./product.mjs";

/** @import { Case } from "./product.mjs" */

export const GRADES = ["right", "relayed", "missed", "wrong"];

const CONFIRMED = 10;
const EXITED = 100;

/**
 * Plays a case. `taken` has the values that the reply changed, and its act if it ended the step with one.
 * @param {Case} one
 * @param {boolean} hasModel Whether there is a model, which finds nothing.
 */
export async function grade(one, hasModel) {
  let tasks = 0;
  const counting = () => {
    tasks++;
    return emptyModel();
  };
  const { chat, turn: open } = await openCase(one, hasModel ? counting : undefined);
  const earlierTasks = tasks;
  const next = await chat.reply(one.reply).finally(chat.dispose);

  const changes = Object.entries(next.values).filter(
    ([name, value]) => !isDeepStrictEqual(value, open.values[name]),
  );
  const status = next.output?.STATUS;
  const act = status === CONFIRMED ? "confirm" : status === EXITED ? "exit" : undefined;
  const taken = { values: Object.fromEntries(changes), act };

  const meant = { ...open.values, ...one.expect?.values };
  const isAsMeant = (/** @type {string} */ name) => isDeepStrictEqual(next.values[name], meant[name]);
  const isActAsMeant = act === one.expect?.act;
  if (!changes.every(([name]) => isAsMeant(name)) || (act && !isActAsMeant)) return { grade: "wrong", taken };
  if (tasks > earlierTasks) return { grade: "relayed", taken };
  // With no model, nothing could have been relayed, so an optional value that was passed over is no miss.
  const due = one.fields.filter((field) => hasModel || field.required !== false);
  return { grade: isActAsMeant && due.every(({ name }) => isAsMeant(name)) ? "right" : "missed", taken };
}

/**
 * Each grade's share, in percent.
 * @param {string[]} grades
 */
export function shares(grades) {
  const share = (/** @type {string} */ name) =>
    grades.filter((given) => given === name).length / grades.length;
  return Object.fromEntries(GRADES.map((name) => [name, Math.round(1000 * share(name)) / 10]));
}
