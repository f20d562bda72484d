// An agent's Markdown as DOM nodes. No HTML is parsed, so HTML in the text stays text.
import type { MarkedToken, Token, Tokens } from "marked";
import { h } from "../dom.js";
import { Download } from "../download.js";
import { anchor, unbroken } from "./text.js";

/** While the lexer is missing, Markdown is shown as written. */
export const lexer = new Download(() => import("./lexer.js"));

/** What is nested deeper is shown as written. */
const MAX_DEPTH = 16;
/** The lexer's time grows with the square of the marks that nothing closes, so a text with more is shown as written. */
const MAX_EMPHASIS_MARKS = 2000;

type Content = (Node | string)[];

/** Chinese puts no space after an address, and the lexer ends one only at a space. */
function bareLink({ href, text }: Tokens.Link): Content {
  const [, address = "", rest = ""] = /^(.*?)([\u3000-\u303f\uff00-\uffef].*)?$/s.exec(text) ?? [];
  return [anchor(href.slice(0, href.length - rest.length), address), rest];
}

function contentOf(token: MarkedToken, depth: number): Content {
  if (depth > MAX_DEPTH) return [token.raw];
  const inside = ({ tokens = [] }: { tokens?: Token[] }): Content =>
    (tokens as MarkedToken[]).flatMap((child) => contentOf(child, depth + 1));
  switch (token.type) {
    case "space":
    case "def":
      return [];
    case "paragraph":
      return [h("p", {}, ...inside(token))];
    // Bold text and not a heading, which would break the outline of the host page.
    case "heading":
      return [h("p", {}, h("strong", {}, ...inside(token)))];
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return [h(token.type, {}, ...inside(token))];
    case "br":
    case "hr":
      return [h(token.type)];
    case "code":
      return [h("pre", {}, h("code", {}, token.text))];
    case "codespan":
      return [h("code", {}, token.text)];
    case "list":
      return [
        h(
          token.ordered ? "ol" : "ul",
          { start: token.ordered && token.start },
          ...token.items.flatMap((item) => h("li", {}, ...inside(item))),
        ),
      ];
    case "table": {
      const row = (cells: Tokens.TableCell[]) =>
        h("tr", {}, ...cells.map((cell) => h(cell.header ? "th" : "td", {}, ...inside(cell))));
      // A wide table scrolls, by keyboard too.
      return [
        h("div", { class: "table", tabindex: 0 }, h("table", {}, ...[token.header, ...token.rows].map(row))),
      ];
    }
    case "link":
      return token.raw === token.text ? bareLink(token) : [anchor(token.href, ...inside(token))];
    // An image becomes a link: loading it would tell a third party about the conversation.
    case "image":
      return [anchor(token.href, token.text || token.href)];
    case "text":
      // With tokens, it is a paragraph in a list's item.
      return token.tokens ? [h("p", {}, ...inside(token))] : [unbroken(token.text)];
    case "escape":
      return [token.text];
    case "html":
      return [token.block ? h("p", {}, token.raw.trimEnd()) : token.raw];
    default:
      return [token.raw];
  }
}

/** The nodes of a text, or nothing if it has to be shown as written. */
export function renderMarkdown(text: string): Content | undefined {
  if (text.split(/[*_]+/).length > MAX_EMPHASIS_MARKS) return undefined;
  try {
    return lexer.part?.lex(text).flatMap((token) => contentOf(token, 0));
  } catch {
    // The lexer recurses, and thousands of nested quotes overflow the stack.
    return undefined;
  }
}
