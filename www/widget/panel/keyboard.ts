// What a phone's keyboard and the browser's autofill are told of a field.
import type { FieldView } from "../../entries/index.js";

interface Keyboard {
  attributes: Record<"inputmode" | "autocomplete" | "autocapitalize" | "autocorrect" | "spellcheck", string>;
  /** Whether it has digits only. */
  isKeypad: boolean;
}

/** The `inputmode` and the `autocomplete`, by format or else by type. */
const HINTS: Record<string, [inputmode: string, autocomplete: string]> = {
  integer: ["numeric", "off"],
  number: ["decimal", "off"],
  phone: ["tel", "tel"],
  email: ["email", "email"],
  url: ["url", "url"],
  name: ["text", "name"],
  address: ["text", "street-address"],
};

/** A field for one half of a name must not be offered the whole. */
function partOfName({ name, label }: FieldView): string {
  const isGiven = /(first|given|fore)[ _-]?name|pr[ée]nom/i.test(`${name} ${label}`);
  const isFamily = /(last|family|sur)[ _-]?name|nom de famille|姓氏/i.test(`${name} ${label}`);
  const namesBoth = /\b(and|et)\b|[&,/]/i.test(label);
  return namesBoth || isGiven === isFamily ? "name" : isGiven ? "given-name" : "family-name";
}

export function keyboardFor(field: FieldView | undefined): Keyboard {
  const kind: string = field?.format ?? field?.type ?? "";
  const [inputmode, autocomplete] = HINTS[kind] ?? ["text", "off"];
  // A spelling checker would change a name or a code, and may send a secret to its maker.
  const isProse = !field?.format && !field?.sensitive;
  const isProperNoun = !field?.sensitive && (kind === "name" || kind === "address");
  return {
    attributes: {
      inputmode,
      autocomplete: field?.sensitive ? "off" : field && kind === "name" ? partOfName(field) : autocomplete,
      autocapitalize: isProperNoun ? "words" : isProse ? "sentences" : "none",
      autocorrect: isProse ? "on" : "off",
      spellcheck: `${isProse}`,
    },
    isKeypad: ["numeric", "decimal", "tel"].includes(inputmode),
  };
}
