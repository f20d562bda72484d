// What the page shows is in its address, after the #. So it survives a reload, and Back closes an open result.

/**
 * Each is empty if the address does not have it.
 * @typedef {object} View
 * @property {string} flow
 * @property {string} period A number of days, "all", or "custom" with `from` and `to`.
 * @property {string} from
 * @property {string} to
 * @property {string} outcome
 * @property {string} search
 * @property {string} result The id of the result that is open.
 */

/** @type {() => View} */
export function currentView() {
  const given = new URLSearchParams(location.hash.slice(1));
  /** @type {(name: keyof View) => string} */
  const read = (name) => given.get(name) ?? "";
  return {
    flow: read("flow"),
    period: read("period"),
    from: read("from"),
    to: read("to"),
    outcome: read("outcome"),
    search: read("search"),
    result: read("result"),
  };
}

/** @type {(changes: Partial<View>) => string} */
function addressWith(changes) {
  const given = new URLSearchParams(
    Object.entries({ ...currentView(), ...changes }).filter(([, value]) => value),
  );
  return location.pathname + location.search + (given.size ? `#${given}` : "");
}

/** @type {(changes: Partial<View>) => void} It also drops all that is no part of a view, such as a sign-in code. */
export const changeView = (changes) => history.replaceState(history.state, "", addressWith(changes));

/** @type {(id: string) => void} */
export function enterResult(id) {
  if (currentView().result) changeView({ result: id });
  else history.pushState({ isOverList: true }, "", addressWith({ result: id }));
}

/** Takes a closed result out of the address, and out of the history if the page put it there. */
export function leaveResult() {
  if (!currentView().result) return;
  changeView({ result: "" });
  if (history.state?.isOverList) history.back();
}
