// `askback/authoring`: for backends and editors.
import { authoring } from "../engine/authoring.js";
import { importing } from "../engine/importing.js";
import { loadCore } from "./wasm/beside.js";

export const { verify, promptFor, parseResult, checkFlow, flowWarnings } = authoring(loadCore);
export const { importFlow, elicitationResult, replayTranscript } = importing(loadCore);

export type { FlowError } from "../engine/authoring.js";
export type { FileSource, Imported } from "../engine/importing.js";
export type { Problem, ProblemKind } from "../generated/types.js";
