// `npm run bench:load [-- tasks chat sweep] [--no-build] [--binary FILE]`: the server under bounded load on loopback.
import { cpus, loadavg } from "node:os";
import { useRust } from "../../scripts/setup/rust.mjs";
import { run, stop } from "../../scripts/shell.mjs";
import { cleanups, options, parts } from "./setup.mjs";
import { tasks } from "./tasks.mjs";
import { chat, sweep } from "./turns.mjs";

/** Each tells whether its targets are met. @type {Record<string, () => Promise<boolean>>} */
const BENCHMARKS = { tasks, chat, sweep };
const names = Object.keys(BENCHMARKS);
const chosen = (parts.length ? parts : names).map(
  (name) => BENCHMARKS[name] ?? stop(`There is no benchmark "${name}"; choose from ${names.join(", ")}.`),
);

if (!options["no-build"] && !options.binary) {
  useRust();
  run("cargo", ["build", "--locked", "--profile", "production", "--package", "askback-server"]);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, load average ${loadavg()[0]?.toFixed(1)}`);
for (const benchmark of chosen) {
  try {
    if (!(await benchmark())) process.exitCode = 1;
  } finally {
    for (const cleanup of cleanups.splice(0)) await cleanup();
  }
}
