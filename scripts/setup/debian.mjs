// Installs Debian packages, where that is possible.
import { attempt, which } from "../shell.mjs";

/**
 * @param {string[]} packages
 * @returns {boolean} Whether they were installed.
 */
export function installDebian(...packages) {
  if (!which("apt-get")) return false;
  /** @param {string[]} args */
  const apt = (...args) => {
    const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", ...args];
    return process.getuid?.() === 0 ? attempt("env", command) : attempt("sudo", ["env", ...command]);
  };
  return apt("update") && apt("install", "-y", "--no-install-recommends", ...packages);
}
