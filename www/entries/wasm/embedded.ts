// The wasm inside JavaScript chunks, for tools that move a script and leave its files behind:
// bundlers for servers, and Vite's dev server before version 8.
import { coreLoader, withoutJinjaBuild } from "../../engine/core.js";

export const loadCore = withoutJinjaBuild(
  coreLoader(async (build) => {
    const chunk = await (build === "lean"
      ? import("../../generated/lean.wasm")
      : import("../../generated/full.wasm"));
    return chunk.default;
  }),
);
