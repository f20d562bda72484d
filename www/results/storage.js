// What the page remembers. It is in the tab's own storage, so the key is forgotten when the tab closes.

/** @typedef {"key" | "flow" | "language"} Name */

/** @type {(name: Name) => string | undefined} */
export function recall(name) {
  try {
    return sessionStorage.getItem(`askback-results:${name}`) || undefined;
  } catch {
    return undefined;
  }
}

/** @type {(name: Name, value: string) => void} */
export function remember(name, value) {
  try {
    sessionStorage.setItem(`askback-results:${name}`, value);
  } catch {
    // With storage blocked, the page works until it is reloaded.
  }
}
