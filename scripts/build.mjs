// `npm run build`: the wasm, the npm package in dist/, the site in site/, and the server.
import { buildServerForCheckout, buildServerWithPages } from "./server.mjs";
import { installPackages } from "./setup/packages.mjs";
import { useRust } from "./setup/rust.mjs";
import { quick, run } from "./shell.mjs";

installPackages();
useRust();
for (const part of ["wasm", "js", "preview"]) run(process.execPath, [`scripts/build-${part}.mjs`]);
if (quick) buildServerForCheckout();
else buildServerWithPages("release");
