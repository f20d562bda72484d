// `askback/authoring`: for backends and editors.
import { authoring } from "../engine/authoring.js";
import { loadCore } from "./wasm/beside.js";

export const { verify, promptFor, parseResult, checkFlow } = authoring(loadCore);
