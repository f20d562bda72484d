// Writing from right to left.
import { h } from "./dom.js";

const RIGHT_TO_LEFT_SCRIPTS = ["Adlm", "Arab", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"];

/** The direction of a language tag's script. Not every browser has `Intl.Locale`'s own text info. */
export function directionOf(tag: string): "ltr" | "rtl" {
  try {
    const { script = "" } = new Intl.Locale(tag.replaceAll("_", "-")).maximize();
    return RIGHT_TO_LEFT_SCRIPTS.includes(script) ? "rtl" : "ltr";
  } catch {
    // A page may have no `lang`, or a malformed one.
    return "ltr";
  }
}

/** The key as it would be from left to right: in a mirrored row, the next item is to the left. */
export function logicalKey({ key, target }: KeyboardEvent): string {
  const mirrored: Record<string, string> = { ArrowLeft: "ArrowRight", ArrowRight: "ArrowLeft" };
  return (getComputedStyle(target as Element).direction === "rtl" && mirrored[key]) || key;
}

/** The blocks of those scripts, without their digits. */
const RIGHT_TO_LEFT = "\\u0590-\\u065f\\u066d-\\u06ef\\u06fa-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc";
const END = `(?![${RIGHT_TO_LEFT}])[\\p{L}\\p{Nd}]`;
/** From a Latin word, a number or a phone number's `+` to the last such thing before right-to-left text. */
const LEFT_TO_RIGHT_RUN = new RegExp(
  `((?:\\(?\\+|\\((?=\\p{Nd}+\\)))?${END}(?:[^${RIGHT_TO_LEFT}\\n]*${END})?)`,
  "u",
);
const HAS_RIGHT_TO_LEFT = new RegExp(`[${RIGHT_TO_LEFT}]`, "u");

/** A text in which numbers and addresses keep their order. Left alone, "+33 6 12" in Arabic would show as "12 6 33+". */
export function withRunsIsolated(text: string): Node | string {
  if (!HAS_RIGHT_TO_LEFT.test(text)) return text;
  const nodes = document.createDocumentFragment();
  for (const [index, part] of text.split(LEFT_TO_RIGHT_RUN).entries()) {
    nodes.append(index % 2 ? h("bdi", { dir: "ltr" }, part) : part);
  }
  return nodes;
}
