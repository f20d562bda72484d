import { h } from "../dom.js";
import { anchor, unbroken } from "./text.js";

// Each span is bounded and stops at its own delimiter, so no answer makes matching slow.
const SPANS = new RegExp(
  [
    /\\(?<escaped>[!-/:-@[-`{-~])/,
    /`(?<code>[^`\n]+)`/,
    /!?\[(?<label>[^[\]\n]{0,500})\]\((?<target>(?:[^\s()]|\([^\s()]*\)){1,2000})(?: "[^"\n]*")?\)/,
    /(?<address>https?:\/\/[!#-'+-;=?-Z_a-z~]*[\w/])/,
    /(?<mark>\*\*|(?<!\w)__)(?<strong>\S.{0,1000}?)\k<mark>(?!\*)/,
    /\*(?<starred>[^\s*][^*\n]*)(?<!\s)\*/,
    /(?<!\w)_(?<underlined>[^\s_][^_\n]*)_(?!\w)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const FENCE = /^ *`{3,} ?[\w+#-]* *$/;
const HEADING = /^#{1,6} +/;
const QUOTE = /^> ?/;
const ITEM = /^ *(?:[-*+]|(\d{1,9})[.)]) +/;
const RULE = /^ *[-*_]{3,} *$/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ |:-]+$/;
const MAX_DEPTH = 6;

function spans(text: string): (Node | string)[] {
  const nodes: (Node | string)[] = [];
  let position = 0;
  for (const { 0: whole, index, groups = {} } of text.matchAll(SPANS)) {
    const { escaped, code, label, target, address, strong, starred, underlined } = groups;
    nodes.push(unbroken(text.slice(position, index)));
    position = index + whole.length;
    if (escaped) nodes.push(escaped);
    else if (code) nodes.push(h("code", {}, code));
    // An image becomes a link: loading it would tell a third party about the conversation.
    else if (target) nodes.push(anchor(target, label || target));
    else if (address) nodes.push(anchor(address, address));
    else if (strong) nodes.push(h("strong", {}, ...spans(strong)));
    else nodes.push(h("em", {}, ...spans(starred ?? underlined ?? "")));
  }
  return [...nodes, unbroken(text.slice(position))];
}

/** Removes and returns the leading lines that pass `test`. */
function take(lines: string[], test: (line: string) => boolean): string[] {
  const end = lines.findIndex((line) => !test(line));
  return lines.splice(0, end < 0 ? lines.length : end);
}

const indentOf = (line: string): number => line.search(/\S|$/);

function list(first: string, lines: string[], depth: number): Node {
  const start = ITEM.exec(first)?.[1];
  const items = h(start ? "ol" : "ul", { start });
  for (let line: string | undefined = first; line; ) {
    const nested = take(lines, (next) => !next.trim() || indentOf(next) > indentOf(first));
    const margin = indentOf(nested.find((next) => next.trim()) ?? "");
    const content = [
      line.replace(ITEM, ""),
      ...nested.map((next) => next.slice(Math.min(margin, indentOf(next)))),
    ];
    items.append(h("li", {}, ...blocks(content, depth + 1)));
    const sibling = ITEM.exec(lines[0] ?? "");
    line = sibling && !sibling[1] === !start ? lines.shift() : undefined;
  }
  return items;
}

function table(head: string, lines: string[]): Node {
  const row = (line: string, tag: "th" | "td") => {
    const cells = line
      .trim()
      .replace(/^\||\|$/g, "")
      .split("|");
    return h("tr", {}, ...cells.map((cell) => h(tag, {}, ...spans(cell.trim()))));
  };
  const body = take(lines, (line) => line.includes("|")).slice(1);
  return h("table", {}, row(head, "th"), ...body.map((line) => row(line, "td")));
}

function block(line: string, lines: string[], depth: number): Node {
  if (FENCE.test(line)) {
    const code = take(lines, (next) => !FENCE.test(next));
    lines.shift();
    return h("pre", {}, h("code", {}, code.join("\n")));
  }
  // Bold text and not a heading, which would break the outline of the host page.
  if (HEADING.test(line)) return h("p", {}, h("strong", {}, ...spans(line.replace(HEADING, ""))));
  if (RULE.test(line)) return h("hr");
  if (depth < MAX_DEPTH && ITEM.test(line)) return list(line, lines, depth);
  if (depth < MAX_DEPTH && QUOTE.test(line)) {
    const quoted = [line, ...take(lines, (next) => QUOTE.test(next))].map((next) => next.replace(QUOTE, ""));
    return h("blockquote", {}, ...blocks(quoted, depth + 1));
  }
  if (line.includes("|") && TABLE_RULE.test(lines[0] ?? "")) return table(line, lines);
  const starters = [FENCE, HEADING, RULE, ITEM, QUOTE, /^\s*(\||$)/];
  const rest = take(lines, (next) => !starters.some((starter) => starter.test(next)));
  return h("p", {}, ...spans([line, ...rest].join("\n")));
}

function blocks(lines: string[], depth: number): Node[] {
  const nodes: Node[] = [];
  for (let line = lines.shift(); line !== undefined; line = lines.shift()) {
    if (line.trim()) nodes.push(block(line, lines, depth));
  }
  return nodes;
}

/** An agent's text as DOM nodes. HTML in it stays text. */
export const renderMarkdown = (text: string): Node[] => blocks(text.split(/\r?\n/), 0);
