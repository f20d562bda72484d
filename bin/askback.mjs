#!/usr/bin/env node
// `npx askback`: runs the binary from the package that npm installed for this platform.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const platformPackage = `@askback/${process.platform}-${process.arch}`;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`askback: ${message}`);
  process.exit(1);
}

function findBinary() {
  try {
    const name = process.platform === "win32" ? "askback.exe" : "askback";
    return createRequire(import.meta.url).resolve(`${platformPackage}/${name}`);
  } catch {
    return fail(
      `the command is in the package ${platformPackage}, which is not installed. ` +
        'Install its tarball too, without --omit=optional, or make one with "npm run release" in a checkout.',
    );
  }
}

const command = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
command.on("error", (error) => fail(`cannot run the binary of ${platformPackage}: ${error.message}`));
command.on("exit", (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
process.on("SIGTERM", () => command.kill("SIGTERM"));
// A terminal sends Ctrl+C to the binary too, and a second signal would cut its drain short.
process.on("SIGINT", () => process.stdin.isTTY || command.kill("SIGINT"));
