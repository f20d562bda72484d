import { localeFor } from "../../engine/language.js";
import { parseFlow } from "../../engine/parse.js";

/** The `name` of a flow that the page holds, in the language that its conversation will have. */
export function nameOf(source: unknown, locale: string): string | undefined {
  try {
    const flow = parseFlow(source);
    const { name, locales } = Object(flow);
    return typeof name === "string" ? name : (name?.[`${localeFor(flow, locale)}`] ?? name?.[locales?.[0]]);
  } catch {
    // The conversation reports a flow that is not JSON.
    return undefined;
  }
}
