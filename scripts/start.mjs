// `npm start`: builds, then serves the demo page, the preview and the example flows with their tools.
import { spawn } from "node:child_process";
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
const server = spawn(binary, args, {
  cwd: root,
  stdio: ["ignore", "pipe", "inherit"],
});

createInterface(server.stdout).on("line", (line) => {
  console.log(line);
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
