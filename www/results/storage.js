// What the page remembers. The editor shares the sign-in, which is a token and never the key itself.

export const SIGN_IN = "askback:sign-in";
export const LANGUAGE = "askback-results:language";

/** @type {(name: string) => string | undefined} */
export function recall(name) {
  try {
    return localStorage.getItem(name) || undefined;
  } catch {
    return undefined;
  }
}

/** @type {(name: string, value: string | undefined) => void} */
export function remember(name, value) {
  try {
    if (value) localStorage.setItem(name, value);
    else localStorage.removeItem(name);
  } catch {
    // With storage blocked, the page works until it is reloaded.
  }
}
