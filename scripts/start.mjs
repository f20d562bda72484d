// `npm start`: builds, then runs `askback start` in the checkout, with the example flows and the demo page.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import "./build.mjs";
import { binary, root, which } from "./shell.mjs";

const tools = spawn(process.execPath, ["examples/tools/serve.mjs"], { cwd: root, stdio: "inherit" });
const args = ["start", ".", "--flows", "examples/flows", "--static", "site", ...process.argv.slice(2)];
const server = spawn(binary, args, { cwd: root, stdio: ["ignore", "pipe", "inherit"] });

createInterface(server.stdout).on("line", (line) => {
  const editor = line.match(/^Editor: +(\S+)/)?.[1];
  if (editor) console.log(`Demo:    ${new URL("..", editor)}`);
  console.log(line);
  const opener = which(process.platform === "darwin" ? "open" : "xdg-open");
  if (editor && opener && process.stdout.isTTY)
    spawn(opener, [editor], { stdio: "ignore", detached: true }).unref();
});
server.on("exit", (code) => {
  tools.kill();
  process.exitCode = code ?? 0;
});
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"]))
  process.on(signal, () => server.kill(signal));
