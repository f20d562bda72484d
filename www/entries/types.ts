// What `askback` and `askback/slim` both export, apart from the functions that need wasm.
export type {
  Chat,
  ConversationOptions,
  Listeners,
  Perform,
  Refusals,
  RepliedTurn,
  Reply,
  Transport,
  TurnProgress,
  Values,
} from "../engine/chat.js";
export type { Choices } from "../engine/choice.js";
export { answersIn } from "../engine/edited.js";
export { AskbackError, type AskbackErrorCode } from "../engine/error.js";
export type { FilesReply, UploadedFile, UploadOptions } from "../engine/files.js";
export type { Source } from "../engine/source.js";
export type { Flow } from "../generated/flow.js";
export type {
  Action,
  FieldView,
  Link,
  Message,
  Outcome,
  PromptKind,
  Suggestion,
  Summary,
  Task,
  TaskResult,
  Turn,
} from "../generated/types.js";
