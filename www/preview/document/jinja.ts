/** Renaming a variable in a Jinja text, or a reference in an expression. */

const STRING = String.raw`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`;
/** A raw block or a comment, which hold no variable; or else a tag, as the one group. */
const PIECE = new RegExp(
  String.raw`\{%[-+]?\s*raw\s*[-+]?%\}.*?endraw|\{#.*?#\}|(\{[{%](?:${STRING}|.)*?[%}]\})`,
  "gs",
);
const WORD = new RegExp(String.raw`${STRING}|[\p{L}\p{N}_]+`, "gu");

/** Whether a word between these two parts of a tag is a variable. */
function isVariable(before: string, after: string): boolean {
  const namesSomethingElse = /(^\{%[-+]?|[.|]|\bis|\bis\s+not)\s*$/.test(before);
  const isArgumentName = /[(,]\s*$/.test(before) && /^\s*=(?!=)/.test(after);
  return !namesSomethingElse && !isArgumentName;
}

/** Leaves alone the text around tags, and within them strings, attributes, filters and tests. */
export function withVariableRenamed(template: string, from: string, to: string): string {
  const inTag = (tag: string) =>
    tag.replace(WORD, (word, at: number) =>
      word === from && isVariable(tag.slice(0, at), tag.slice(at + word.length)) ? to : word,
    );
  return template.replace(PIECE, (piece, tag?: string) => (tag ? inTag(tag) : piece));
}

const DOTTED = new RegExp(String.raw`${STRING}|(?<![\w.])[A-Za-z_]\w*(?:\.\w+)+`, "g");

/** An expression with each reference in it, such as `table.guests`, replaced. */
export function withReferences(expression: string, replace: (ref: string) => string): string {
  return expression.replace(DOTTED, (found) => (/^["']/.test(found) ? found : replace(found)));
}

/** The same for each tag of a template. */
export function withTemplateRefs(template: string, replace: (ref: string) => string): string {
  return template.replace(PIECE, (piece, tag?: string) => (tag ? withReferences(tag, replace) : piece));
}
