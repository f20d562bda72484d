// Running programs from the project's root.
import { spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Where cargo builds. */
export const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");

/** Whether to build without optimising, for trying a change. Sizes and speeds then mean nothing. */
export const quick = Boolean(process.env.ASKBACK_QUICK);

/**
 * Whether to build a part that a quick build leaves out, unless ASKBACK_ALSO names it, as in `lean,package`.
 * @param {"lean" | "jinja" | "ask" | "package"} part
 */
export const isWanted = (part) => !quick || (process.env.ASKBACK_ALSO ?? "").split(",").includes(part);

/** The server that `npm run build` makes. */
export const binary = join(target, quick ? "debug" : "release", "askback");

/** Where downloaded tools are kept, outside the checkout so that clones share them. */
export const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "askback");

/**
 * Runs a program with its output shown, and says whether it succeeded.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env] Added to the environment.
 * @returns {boolean}
 */
export function attempt(program, args, env = {}) {
  return (
    spawnSync(program, args, { cwd: root, stdio: "inherit", env: { ...process.env, ...env } }).status === 0
  );
}

/**
 * Runs a program with its output shown, and stops the script if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env] Added to the environment.
 */
export function run(program, args, env) {
  if (!attempt(program, args, env)) stop(`failed: ${program} ${args.join(" ")}`);
}

/**
 * What a program prints, or `undefined` if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 * @returns {string | undefined}
 */
export function output(program, args) {
  const result = spawnSync(program, args, { cwd: root, encoding: "utf8" });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

/**
 * The full path of the first of these programs that is on PATH.
 * @param {string[]} names
 * @returns {string | undefined}
 */
export function which(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/**
 * @param {string} message
 * @returns {never}
 */
export function stop(message) {
  console.error(`\naskback: ${message}`);
  process.exit(1);
}
