// Holding the answers to the schema and to the host's `validate`, and finding the field to ask again.
import type { Refusals } from "../engine/chat.js";
import type { Content, ContentPlace, HostRefusal } from "../generated/types.js";
import type { Issue, StandardSchema } from "./schema.js";

/** The content as the schema outputs it, or the first answer that has to change. */
export type Verdict = { content: unknown; refusal?: undefined } | { refusal: HostRefusal };

/** Checks a content for which every question has been answered. */
export async function checkWhole(
  { value, places, missing }: Content,
  validator: StandardSchema | undefined,
  validate: ((content: unknown) => Refusals | Promise<Refusals>) | undefined,
): Promise<Verdict> {
  if (missing) return { refusal: missing };
  const validation = (await validator?.["~standard"].validate(value)) ?? { value };
  if (validation.issues) {
    const [issue] = validation.issues;
    return { refusal: refusalAt(places, keysOf(issue), issue?.message) };
  }
  const refused = Object.entries((await validate?.(validation.value)) ?? {}).find(([, message]) => message);
  if (!refused) return { content: validation.value };
  const [key, message] = refused;
  const path = places.find((place) => place.path.join(".") === key)?.path ?? key.split(".").filter(Boolean);
  return { refusal: refusalAt(places, path, message || undefined) };
}

function keysOf(issue: Issue | undefined): string[] {
  return Array.from(issue?.path ?? [], (part) => String(typeof part === "object" ? part.key : part));
}

/**
 * A refusal of the field that gave this part of the content. If several fields did, as for a rule of a whole
 * object, the user is asked which of the last ones to change.
 */
function refusalAt(places: ContentPlace[], path: string[], message: string | undefined): HostRefusal {
  const startsWith = (long: string[], short: string[]): boolean => short.every((key, at) => long[at] === key);
  const inside = places.filter((place) => startsWith(place.path, path));
  // An issue may be with one of a field's several choices.
  const around = places.findLast((place) => startsWith(path, place.path));
  const only = inside.length > 1 ? undefined : (inside[0] ?? around);
  const last = only ?? inside.at(-1) ?? places.at(-1);
  if (!last) throw new Error("a request has at least one field");
  return { step: last.step, pass: last.pass, field: only?.field ?? null, message: message ?? null };
}
