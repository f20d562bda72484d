import { authoring } from "../engine/authoring.js";
import { loadCore } from "./bundled.js";

export const { verify, promptFor, parseResult, checkFlow } = authoring(loadCore);
