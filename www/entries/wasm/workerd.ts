// workerd compiles no wasm at run time; an import gives a module that was compiled at deployment.
import { coreLoader, withoutJinjaBuild } from "../../engine/core.js";
import full from "../../generated/full.wasm";
import lean from "../../generated/lean.wasm";

export const loadCore = withoutJinjaBuild(coreLoader((build) => (build === "lean" ? lean : full)));
