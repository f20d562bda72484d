// Installs the npm packages, if they are missing or older than the lock file.
import { statSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "../shell.mjs";

export function installPackages() {
  /** @param {string} path */
  const changed = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed("node_modules/.package-lock.json") < changed("package-lock.json")) {
    run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
  }
}
