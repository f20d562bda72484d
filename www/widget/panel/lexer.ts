// The Markdown lexer, in a file of its own since only a conversation with an agent downloads it.
import { Lexer, type MarkedToken } from "marked";

export const lex = (text: string): MarkedToken[] => Lexer.lex(text) as MarkedToken[];
