/** How values are typed into a box, and shown in it. */

import {
  asList,
  asObject,
  asText,
  isObject,
  type Json,
  type JsonObject,
  literal,
  literalText,
  parsed,
} from "./json.js";

export interface Notation {
  read(typed: string): Json | undefined;
  show(value: Json | undefined): string;
}

export const TEXT: Notation = { read: (typed) => typed || undefined, show: asText };
export const LITERAL: Notation = { read: (typed) => (typed ? literal(typed) : undefined), show: literalText };

/** What is no number stays text, so that the core says what is wrong with it. */
export const NUMBER: Notation = {
  read(typed) {
    const number = Number(typed.normalize("NFKC").replace(/,(?=\d\d?$)/, "."));
    return !typed.trim() ? undefined : Number.isFinite(number) ? number : typed;
  },
  show: asText,
};

const BOOLEAN: Notation = {
  read(typed) {
    if (/^\s*(true|yes|oui|vrai|是)\s*$/i.test(typed)) return true;
    return /^\s*(false|no|non|faux|否)\s*$/i.test(typed) ? false : TEXT.read(typed);
  },
  show: asText,
};

/** A time with its seconds, as a field outputs it. Any other spelling would equal no value. */
const WITH_SECONDS: Notation = {
  read: (typed) =>
    TEXT.read(
      typed.trim().replace(/(^|[ T])(\d\d?):(\d\d)(:\d\d)?$/, (_, gap, hour, minute, second = ":00") => {
        return `${gap && " "}${hour.padStart(2, "0")}:${minute}${second}`;
      }),
    ),
  show: asText,
};

/** For a key that must stay, even while it is empty. */
export function needed({ read, show }: Notation, empty: Json = ""): Notation {
  return {
    read: (typed) => {
      const value = read(typed);
      return value === undefined ? empty : value;
    },
    show,
  };
}

export const NEEDED_TEXT = needed(TEXT);
export const NEEDED_LITERAL = needed(LITERAL);

const COMMA = /[,，、]/;

/** Items with commas between them; or a JSON list, which is the way for items that hold a comma. */
export function listOf(item: Notation): Notation {
  return {
    read(typed) {
      const json = parsed(typed);
      if (Array.isArray(json)) return json;
      const parts = typed.split(COMMA).filter((part) => part.trim());
      return parts.length ? parts.map((part) => item.read(part.trim()) ?? "") : undefined;
    },
    show(value) {
      if (!Array.isArray(value)) return asText(value);
      const items = value.map(item.show);
      return items.some((text) => COMMA.test(text)) ? literalText(value) : items.join(", ");
    },
  };
}

/** A sample of how each kind of moment is written. */
export const MOMENTS: Record<string, string> = {
  date: "2026-03-09",
  time: "14:30",
  datetime: "2026-03-09 14:30",
};

/** Samples of moments that are written from the present. */
export const NEAR_NOW = ["now", "now+1h", "now+14d", "now+3mo"];

/** How a value of a field's type is written in the flow's own rules. */
export function typeNotation({ type }: JsonObject): Notation {
  if (type === "integer" || type === "number") return NUMBER;
  return type === "boolean" ? BOOLEAN : TEXT;
}

/** How one value is written when it must equal what the field outputs. */
function outputNotation(field: JsonObject): Notation {
  return field.type === "time" || field.type === "datetime" ? WITH_SECONDS : typeNotation(field);
}

/** The choices that a field lists in the flow, whether as a list or as one text with commas. */
export function writtenChoicesOf(field: JsonObject): Json[] {
  if (typeof field.enum !== "string") return asList(field.enum);
  const parts = field.enum.split(/[,，]/).filter((part) => part.trim());
  return parts.map((part) => typeNotation(field).read(part.trim()) ?? "");
}

/** The same, each as an object with its `value` as the field outputs it. */
export function choicesOf(field: JsonObject): JsonObject[] {
  return writtenChoicesOf(field)
    .map((choice) => (isObject(choice) ? choice : { value: choice }))
    .filter(({ value }) => asText(value).trim())
    .map((choice) => ({ ...choice, value: outputNotation(field).read(asText(choice.value).trim()) ?? "" }));
}

/** Every text in a value, so a label counts in each of its languages. */
function textsIn(value: Json | undefined): string[] {
  if (value === undefined) return [];
  return typeof value === "object" ? Object.values(value ?? {}).flatMap(textsIn) : [asText(value)];
}

/** How one value of a field is typed. A choice may be typed by its label or a synonym, in any case. */
export function itemNotation(field: JsonObject): Notation {
  const { read, show } = outputNotation(field);
  const chosen = (typed: string) => {
    const isTyped = (name: string) => name.toLowerCase() === typed.trim().toLowerCase();
    const choices = choicesOf(field);
    return (
      choices.find(({ value }) => value === read(typed)) ??
      choices.find(({ value, label, synonyms }) => [value, label, synonyms].flatMap(textsIn).some(isTyped))
    );
  };
  return { read: (typed) => asObject(chosen(typed)).value ?? read(typed), show };
}

/** How a field's whole value is typed. */
export function fieldNotation(field: JsonObject): Notation {
  return field.multiple === true ? listOf(itemNotation(field)) : itemNotation(field);
}
