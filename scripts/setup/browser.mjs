// Finds the browsers for the tests, and installs Debian's if there are none.
import { stop, which } from "../shell.mjs";
import { installDebian } from "./debian.mjs";

/**
 * @param {string} variable The environment variable that may name it.
 * @param {string[]} names
 * @param {string[]} packages
 * @returns {string}
 */
function browser(variable, names, packages) {
  const find = () => process.env[variable] ?? which(...names);
  if (!find()) installDebian(...packages);
  return find() ?? stop(`The tests need ${names[0]}. Install it, or set ${variable} to its path.`);
}

export const chromiumPath = () =>
  browser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"], ["chromium", "fonts-noto-cjk"]);

export const firefoxPath = () => browser("FIREFOX", ["firefox-esr", "firefox"], ["firefox-esr"]);
