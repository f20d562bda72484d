// `askback/authoring`: for backends and editors.
import { authoring } from "../engine/authoring.js";
import { importing } from "../engine/importing.js";
import { loadCore } from "./wasm/beside.js";

export const { verify, promptFor, parseResult, checkFlow, flowWarnings } = authoring(loadCore);
export const { importFlow, explainImport, elicitationResult, replayTranscript } = importing(loadCore);

export type { FlowError } from "../engine/authoring.js";
export type { Explained, FileSource, Imported } from "../engine/importing.js";
export type { Phrase, Problem, ProblemKind, Remark } from "../generated/types.js";
