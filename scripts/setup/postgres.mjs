// Finds PostgreSQL's server programs for the tests, and installs conda-forge's or Debian's if there are none.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt, cache, output, stop, which } from "../shell.mjs";
import { installDebian } from "./debian.mjs";

/** Debian keeps them off PATH. */
const DEBIAN = "/usr/lib/postgresql";
const CONDA = join(cache, "postgresql");

/** @returns {string | undefined} */
function find() {
  const onPath = which("initdb");
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];
  const folders = [
    process.env.POSTGRES_BIN,
    ...debian,
    onPath && dirname(realpathSync(onPath)),
    output("pg_config", ["--bindir"]),
    join(CONDA, "bin"),
  ];
  return folders.find(
    (folder) => folder && ["initdb", "postgres"].every((name) => existsSync(join(folder, name))),
  );
}

/** @returns {string} The folder of `initdb` and `postgres`. */
export function postgresFolder() {
  const conda = which("micromamba", "mamba", "conda");
  const fromConda = () =>
    conda && attempt(conda, ["create", "-y", "-q", "-p", CONDA, "-c", "conda-forge", "postgresql"]);
  const fromDebian = () => installDebian("postgresql");
  // A user should not be asked for a password. Root runs PostgreSQL as another user, who cannot read root's cache.
  for (const install of process.getuid?.() === 0 ? [fromDebian, fromConda] : [fromConda, fromDebian]) {
    if (!find()) install();
  }
  return (
    find() ?? stop("The tests need PostgreSQL. Install it, or set POSTGRES_BIN to the folder of its initdb.")
  );
}
