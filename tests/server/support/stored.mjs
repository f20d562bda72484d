// Looking into a store from outside.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { postgresFolder } from "../../../scripts/setup/postgres.mjs";

const postgres = (program, ...args) =>
  execFileSync(join(postgresFolder(), program), args, { encoding: "utf8" });

/** The bytes of SQLite's file and log, or the rows of PostgreSQL's tables. */
export function storedText(store) {
  if (!store.startsWith("sqlite:")) return postgres("pg_dump", "--data-only", store);
  const files = ["", "-wal"].map((suffix) => store.slice("sqlite:".length) + suffix);
  return files
    .filter(existsSync)
    .map((file) => readFileSync(file, "latin1"))
    .join("");
}

/** Runs statements on a PostgreSQL store. */
export const psql = (store, sql) => postgres("psql", "-qAt", "-v", "ON_ERROR_STOP=1", "-c", sql, store);
