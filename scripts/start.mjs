// `npm start`: builds, then serves the demo page, the preview, the results page and the example flows.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { createInterface } from "node:readline";
import "./build.mjs";
import { binary, root, which } from "./shell.mjs";

const tools = spawn(process.execPath, ["examples/tools/serve.mjs"], { cwd: root, stdio: "inherit" });
const args = [
  "serve",
  "--flows",
  "examples/flows",
  "--static",
  "site",
  "--preview",
  ...process.argv.slice(2),
];
const key = process.env.ASKBACK_API_KEY?.trim() || randomBytes(16).toString("hex");
const server = spawn(binary, args, {
  cwd: root,
  env: { ...process.env, ASKBACK_API_KEY: key },
  stdio: ["ignore", "pipe", "inherit"],
});

createInterface(server.stdout).on("line", (line) => {
  console.log(line.startsWith("Results: ") ? `${line}#key=${encodeURIComponent(key)}` : line);
  const address = line.match(/listening on (http\S+)/)?.[1];
  const opener = which(process.platform === "darwin" ? "open" : "xdg-open");
  if (address && opener && process.stdout.isTTY)
    spawn(opener, [address], { stdio: "ignore", detached: true }).unref();
});
server.on("exit", (code) => {
  tools.kill();
  process.exitCode = code ?? 0;
});
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"]))
  process.on(signal, () => server.kill(signal));
