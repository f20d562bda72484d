// The real programs that stand before a server or its database, from Debian's packages.
import { once } from "node:events";
import { connect } from "node:net";
import { installDebian } from "../../scripts/setup/debian.mjs";
import { stop, which } from "../../scripts/shell.mjs";
import { launch, until } from "../support/server.mjs";

/** The program of this name, which is installed if it is missing. NAME_BIN chooses another build. */
export function program(name) {
  // Debian keeps both off a user's PATH.
  process.env.PATH += ":/usr/sbin";
  const find = () => process.env[`${name.toUpperCase()}_BIN`] ?? which(name);
  if (!find()) installDebian(name);
  return find() ?? stop(`These tests need ${name}.`);
}

/** Runs a program for the rest of a test, and waits until it listens on `port`. */
export async function listening(t, port, ...command) {
  const running = launch(...command);
  t.after(() => running.stop(command[0].includes("nginx") ? "SIGTERM" : "SIGKILL"));
  await until(async () => {
    if (running.child.exitCode !== null) throw new Error(running.stderr);
    const socket = connect(port, "127.0.0.1");
    return once(socket, "connect").then(
      () => socket.destroy(),
      () => false,
    );
  });
}
