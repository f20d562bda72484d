// npm's `prepare`: builds the package, without the server, when it is packed or installed from git.
import { realpathSync } from "node:fs";
import { installPackages } from "./setup/packages.mjs";
import { root, run } from "./shell.mjs";

// npm also runs this after installing the checkout's own dependencies. That must stay quick, and for a git
// install it is only the first of two calls: the second comes from the project that wants the package.
const { npm_command: command = "", npm_config_local_prefix: project = root } = process.env;
const isOwnProject = realpathSync(project) === realpathSync(root);

// npm 10 runs it even for `npm pack --ignore-scripts`.
const isAskedFor =
  ["pack", "publish", "run", "run-script"].includes(command) &&
  process.env.npm_config_ignore_scripts !== "true";

if (!isOwnProject || isAskedFor) {
  installPackages();
  for (const part of ["wasm", "js"]) run(process.execPath, [`scripts/build-${part}.mjs`]);
}
