// The tool that lets a model ask the user. A model writes its arguments, so they are checked and bounded here.
import { AskbackError } from "../engine/error.js";

/** The JSON Schema of each type of field. A `time` has a pattern, so that it comes without an offset. */
const TYPES = {
  text: { type: "string" },
  long_text: { type: "string", format: "textarea" },
  person_name: { type: "string", format: "name" },
  integer: { type: "integer" },
  number: { type: "number" },
  boolean: { type: "boolean" },
  date: { type: "string", format: "date" },
  time: { type: "string", format: "time", pattern: "^\\d\\d:\\d\\d:\\d\\d$" },
  datetime: { type: "string", format: "date-time" },
  email: { type: "string", format: "email" },
  phone: { type: "string", format: "phone" },
  url: { type: "string", format: "uri" },
  choice: { type: "string" },
  choices: { type: "array" },
} as const;

const LIMITS = { fields: 20, options: 50, question: 300, label: 100, pattern: 200 };

/** One value that a model asks for. */
export interface ToolField {
  name: string;
  type: keyof typeof TYPES;
  question?: string | null;
  label?: string | null;
  required?: boolean | null;
  options?: readonly string[] | null;
  min?: number | null;
  max?: number | null;
  pattern?: string | null;
}

/** The arguments of `askTool`. */
export interface AskToolInput {
  message: string;
  fields: readonly ToolField[];
}

/** Strict modes want every key required, and refuse keywords for lengths. So a key may be null, and limits are in words. */
const FIELD_KEYS = {
  name: { type: "string", description: "Its key in the result: letters, digits and underscores." },
  label: {
    type: "string",
    description: 'A short noun for it in the user\'s language, such as "delivery date".',
  },
  question: {
    type: "string",
    description: `The question for it, in the user's language, up to ${LIMITS.question} characters.`,
  },
  type: {
    type: "string",
    enum: Object.keys(TYPES),
    description: '"choice" takes one of the options, and "choices" any number of them.',
  },
  required: { type: "boolean", description: "If false, the user may skip it." },
  options: {
    type: ["array", "null"],
    items: { type: "string" },
    description: `For "choice" and "choices": up to ${LIMITS.options} options, as the user should read them. Else null.`,
  },
  min: {
    type: ["number", "null"],
    description: "The lowest number, the fewest characters of a text, or the fewest choices. Else null.",
  },
  max: {
    type: ["number", "null"],
    description: "The highest number, the most characters of a text, or the most choices. Else null.",
  },
  pattern: {
    type: ["string", "null"],
    description:
      'For a "text" that is a code: a regular expression for all of it, with no look-around. Else null.',
  },
};

function closedObject(properties: Record<string, object>): Record<string, unknown> {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

/** A tool for a model. Give its arguments to `ask`, and the result back to the model. */
export const askTool: { name: "ask_user"; description: string; inputSchema: Record<string, unknown> } = {
  name: "ask_user",
  description:
    "Asks the user for values that you need and cannot find out yourself, and waits for the answers. " +
    'It returns { action: "accept", content } with a validated value under the name of each field that was answered; ' +
    '{ action: "decline" } if the user would rather not say; or { action: "cancel" } if they left. ' +
    "Ask for all that you need in one call, and never for a password or another secret.",
  inputSchema: closedObject({
    message: { type: "string", description: "One or two plain sentences for the user, on why you ask." },
    fields: {
      type: "array",
      items: closedObject(FIELD_KEYS),
      description: `Up to ${LIMITS.fields} values, in the order to ask for them. With none, the message is a yes or no question.`,
    },
  }),
};

function refuse(path: string, message: string): never {
  throw new AskbackError("invalid_schema", message, { path });
}

function boundedText(value: unknown, path: string, longest: number): string {
  if (typeof value === "string" && value.trim() && value.length <= longest) return value;
  return refuse(path, `it must be a text of 1 to ${longest} characters`);
}

/** The JSON Schema that a model's `fields` stand for. A refusal says what the model has to change. */
export function schemaOfFields(fields: unknown): object {
  if (!Array.isArray(fields) || fields.length > LIMITS.fields) {
    refuse("fields", `it must be a list of at most ${LIMITS.fields} fields`);
  }
  const properties = new Map<string, object>();
  const required: string[] = [];
  for (const [index, given] of fields.entries()) {
    const field: ToolField = Object(given);
    const path = `fields[${index}]`;
    if (typeof field.name !== "string" || !/^\p{L}[\p{L}\p{N}_-]{0,63}$/u.test(field.name)) {
      refuse(`${path}.name`, "it must be a letter, and then up to 63 letters, digits or underscores");
    }
    if (properties.has(field.name)) refuse(`${path}.name`, `another field is named "${field.name}" too`);
    properties.set(field.name, schemaOfField(field, path));
    if (field.required !== false) required.push(field.name);
  }
  return { type: "object", properties: Object.fromEntries(properties), required };
}

function schemaOfField(field: ToolField, path: string): object {
  const unknownKey = Object.keys(field).find((key) => !Object.hasOwn(FIELD_KEYS, key));
  if (unknownKey) refuse(path, `its keys are ${Object.keys(FIELD_KEYS).join(", ")}, and no others`);
  const { type, label, question, pattern } = field;
  if (!Object.hasOwn(TYPES, type))
    refuse(`${path}.type`, `it must be one of ${Object.keys(TYPES).join(", ")}`);
  if (pattern && type !== "text") refuse(`${path}.pattern`, 'it must be null unless the type is "text"');
  return {
    ...TYPES[type],
    ...(label && { title: boundedText(label, `${path}.label`, LIMITS.label) }),
    ...(question && { "x-question": boundedText(question, `${path}.question`, LIMITS.question) }),
    ...(pattern && { pattern: `^(?:${boundedText(pattern, `${path}.pattern`, LIMITS.pattern)})$` }),
    ...choicesOf(field, `${path}.options`),
    ...boundsOf(field, path),
  };
}

function choicesOf({ type, options }: ToolField, path: string): object {
  if (type !== "choice" && type !== "choices") {
    return options?.length ? refuse(path, 'it must be null unless the type is "choice" or "choices"') : {};
  }
  if (!Array.isArray(options) || options.length === 0 || options.length > LIMITS.options) {
    refuse(path, `it must be a list of 1 to ${LIMITS.options} options`);
  }
  const choices = {
    enum: options.map((option, index) => boundedText(option, `${path}[${index}]`, LIMITS.label)),
  };
  return type === "choice" ? choices : { items: { type: "string", ...choices } };
}

const BOUND_KEYWORDS: Partial<Record<ToolField["type"], [string, string]>> = {
  integer: ["minimum", "maximum"],
  number: ["minimum", "maximum"],
  text: ["minLength", "maxLength"],
  long_text: ["minLength", "maxLength"],
  choices: ["minItems", "maxItems"],
};

function boundsOf({ type, required, options, ...field }: ToolField, path: string): object {
  // A list of choices that is required needs at least one of them.
  const min = field.min ?? (type === "choices" && required !== false ? 1 : null);
  const { max = null } = field;
  const keywords = BOUND_KEYWORDS[type];
  for (const [key, bound] of Object.entries({ min, max })) {
    if (bound === null) continue;
    if (!keywords) refuse(`${path}.${key}`, `it must be null for the type "${type}"`);
    if (!Number.isFinite(bound)) refuse(`${path}.${key}`, "it must be a number or null");
  }
  if (min !== null && max !== null && min > max) refuse(`${path}.max`, "it must not be below min");
  if (type === "choices" && (min ?? 0) > (options?.length ?? 0)) {
    refuse(`${path}.min`, "it must not be above the number of options");
  }
  return keywords ? { [keywords[0]]: min ?? undefined, [keywords[1]]: max ?? undefined } : {};
}
