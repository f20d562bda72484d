import { coreLoader } from "../engine/core.js";

export const loadCore = coreLoader(async (build) => {
  const url =
    build === "lean" ? new URL("./lean.wasm", import.meta.url) : new URL("./full.wasm", import.meta.url);
  return url.protocol === "file:"
    ? new Uint8Array(await (await import("node:fs/promises")).readFile(url))
    : url;
});
