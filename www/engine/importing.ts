// Importing other formats, and replaying saved transcripts. All of it needs the full build.
import type { Flow } from "../generated/flow.js";
import type { Imported as CoreImported, ElicitationResult, Mismatch, Phrase } from "../generated/types.js";
import type { ConversationOptions, Values } from "./chat.js";
import type { LoadCore } from "./core.js";
import { calling } from "./error.js";
import { offsetsFor } from "./offset.js";
import { parseFlow } from "./parse.js";

/** A file's text; its bytes, in UTF-8 or UTF-16; or its JSON, already parsed. */
export type FileSource = string | Uint8Array | object;

export type Imported = Omit<CoreImported, "flow"> & { flow: Flow };

/** An import with a phrase for each of its notes, or the phrase of its refusal. */
export type Explained = { imported: Imported; phrases: Phrase[] } | { refusal: Phrase };

export interface Importing {
  /** Makes a flow of a file. `part` names the tool, operation, request or workflow, where it has several. */
  importFlow(file: FileSource, options?: { part?: string }): Promise<Imported>;
  /** The same, for an editor that words the notes and the refusal in its own language. */
  explainImport(file: FileSource, options?: { part?: string }): Promise<Explained>;
  /**
   * Answers an MCP elicitation request from the `output` of the flow that was imported from it, or from `null`
   * if the visitor left. `timeZone` is the one that the conversation ran in, if not this device's.
   */
  elicitationResult(
    request: FileSource,
    output: Values | null | undefined,
    options?: { part?: string; timeZone?: string },
  ): Promise<ElicitationResult>;
  /** Replays a saved transcript against a flow, and gives the first difference, or `null`. */
  replayTranscript(
    flow: NonNullable<ConversationOptions["flow"]>,
    transcript: FileSource,
  ): Promise<Mismatch | null>;
}

export function importing(loadCore: LoadCore): Importing {
  return {
    async importFlow(file, { part } = {}) {
      const core = await loadCore("full");
      return JSON.parse(calling(() => core.importFlow(unparsed(file), part)));
    },
    async explainImport(file, { part } = {}) {
      const core = await loadCore("full");
      const result = JSON.parse(calling(() => core.explainImport(unparsed(file), part)));
      return result.Ok ?? { refusal: result.Err };
    },
    async elicitationResult(request, output, { part, timeZone } = {}) {
      const core = await loadCore("full");
      const offset = offsetsFor(undefined, timeZone);
      return calling(() => core.elicitationResult(unparsed(request), part, output, offset));
    },
    async replayTranscript(flow, transcript) {
      const core = await loadCore("full");
      return calling(() => core.replayTranscript(parseFlow(flow), unparsed(transcript)));
    },
  };
}

function unparsed(file: FileSource): string | Uint8Array {
  if (file instanceof ArrayBuffer) return new Uint8Array(file);
  return typeof file === "string" || file instanceof Uint8Array ? file : JSON.stringify(file);
}
