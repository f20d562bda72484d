// For the widget: the same files beside the script, and also the pieces of two of them.
import { coreLoader } from "../../engine/core.js";
import { pieces } from "../../generated/pieces.js";
import { fileBeside } from "./beside.js";

export const loadCore = coreLoader(fileBeside, pieces);
