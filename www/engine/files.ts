// Sending a visitor's files to the server, which gives the values that a `file` field takes.
import type { FieldView, Turn } from "../generated/types.js";
import { AskbackError } from "./error.js";
import { notReached, read } from "./server.js";

/** The value of a `file` field. */
export interface UploadedFile {
  id: string;
  name: string;
  /** The media type, as the file's content shows it. */
  type: string;
  size: number;
}

export interface UploadOptions {
  /** Gets the part of the file that has left, from 0 to 1. Only browsers tell. */
  onProgress?(part: number): void;
  signal?: AbortSignal;
}

export type Upload = (file: File, field: FieldView, options: UploadOptions) => Promise<UploadedFile>;

/** Files for the field in focus, or for the one that `field` and `step` name. */
export interface FilesReply {
  files: Iterable<File>;
  field?: string;
  step?: string;
}

/** `url` is that of the flow. */
export function uploadTo(url: string, version?: string): Upload {
  return async (file, { step, name: field }, options) => {
    const query = new URLSearchParams({ step, field, name: file.name, ...(version && { version }) });
    const address = `${url}/files?${query}`;
    const response = await send(address, file, options).catch((cause) => {
      options.signal?.throwIfAborted();
      throw notReached(url, cause);
    });
    // A proxy in between has a limit of its own, and words its own refusal.
    if (response.status === 413) throw tooLarge();
    return (await read(address, Promise.resolve(response))) as UploadedFile;
  };
}

/** `fetch` tells nothing of an upload's progress. */
function send(address: string, body: File, { onProgress, signal }: UploadOptions): Promise<Response> {
  if (!onProgress || !globalThis.XMLHttpRequest) return fetch(address, { method: "POST", body, signal });
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", address);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onload = () => resolve(new Response(request.response, { status: request.status }));
    request.onerror = request.onabort = reject;
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}

const tooLarge = (): AskbackError => new AskbackError("too_large", "the file is larger than its field takes");

/** Uploads a file, unless it is plain that the field would refuse it. */
export async function checkedUpload(
  upload: Upload,
  ...[file, field, options]: Parameters<Upload>
): Promise<UploadedFile> {
  if (!(file instanceof Blob) || !field?.file) {
    throw new AskbackError("invalid_input", "give a File, and a field of the type file");
  }
  if (file.size > field.file.maxBytes) throw tooLarge();
  return upload(file, field, options);
}

/** The values that answer `turn` with files. The core words why a file is refused, so such a one stays among them. */
export async function valuesFor(
  { files, field: name, step }: FilesReply,
  turn: Turn | undefined,
  upload: (file: File, field: FieldView) => Promise<UploadedFile>,
): Promise<{ values: Record<string, unknown>; step?: string }> {
  const isMeant = (field: FieldView) =>
    field.file && (name == null ? field.asked : field.name === name) && (step ?? field.step) === field.step;
  const field = [...(turn?.summary?.rows ?? []), ...(turn?.fields ?? [])].find(isMeant);
  if (!field) throw new AskbackError("invalid_input", "the turn asks for no file; name its field");
  const given = [...files];
  const isTooMany = given.length > (field.file?.maxFiles ?? 0);
  async function one(file: File): Promise<UploadedFile> {
    const unsent = { id: "", name: `${file.name}`.slice(-255), type: "", size: file.size };
    if (isTooMany) return unsent;
    return upload(file, field as FieldView).catch((error) => {
      if (error?.code === "too_large" || error?.code === "unsupported_type") return unsent;
      throw error;
    });
  }
  return {
    values: { [field.name]: await Promise.all(given.map(one)) },
    ...(turn?.summary && { step: field.step }),
  };
}
