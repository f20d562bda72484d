// A request's schema: JSON Schema, or a Standard Schema that can give one.
import { AskbackError } from "../engine/error.js";

/** A JSON Schema. Written in place, or `as const`, it gives the content its type. */
export type JsonSchema = object;

/** What is wrong with a value, as a Standard Schema says it. */
export interface Issue {
  readonly message: string;
  readonly path?: ReadonlyArray<PropertyKey | { readonly key: PropertyKey }> | undefined;
}

type Validation<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: ReadonlyArray<Issue> };

/** A schema of Zod, Valibot, ArkType or any other library that follows https://standardschema.dev. */
export interface StandardSchema<Output = unknown> {
  readonly "~standard": {
    readonly vendor: string;
    readonly validate: (value: unknown) => Validation<Output> | Promise<Validation<Output>>;
    readonly types?: { readonly output: Output } | undefined;
    readonly jsonSchema?: {
      readonly input: (options: {
        target: "draft-2020-12";
        libraryOptions?: Record<string, unknown>;
      }) => object;
    };
  };
}

export type Schema = StandardSchema | JsonSchema;

export function isStandard(schema: unknown): schema is StandardSchema {
  return "~standard" in Object(schema);
}

/**
 * By default these libraries throw at a rule that JSON Schema has no keyword for. Such a rule can be left out, since
 * the library itself validates the content; and a type that is left out is then refused with its path.
 */
const LIBRARY_OPTIONS: Record<string, Record<string, unknown>> = {
  zod: { unrepresentable: "any" },
  arktype: { fallback: ({ base }: { base: object }) => base },
  valibot: {
    errorMode: "ignore",
    // Its ISO times each allow one way of writing them, which their `format` does not tell.
    overrideAction: (action: { valibotAction: { type: string; requirement: RegExp }; jsonSchema: object }) =>
      /^iso_(date_)?time/.test(action.valibotAction.type)
        ? { ...action.jsonSchema, pattern: action.valibotAction.requirement.source }
        : undefined,
  },
};

/** The JSON Schema of what the visitor has to give. */
export function jsonSchemaOf(schema: unknown): object {
  if (!isStandard(schema)) {
    if (typeof schema === "object" && schema !== null && !Array.isArray(schema)) return schema;
    throw new AskbackError("invalid_schema", "the schema must be a JSON Schema object or a Standard Schema");
  }
  const { vendor, jsonSchema } = schema["~standard"];
  if (!jsonSchema) {
    const advice = "use Zod 4.2 or later, ArkType, or Valibot's toStandardJsonSchema()";
    throw new AskbackError("invalid_schema", `this ${vendor} schema gives no JSON Schema; ${advice}`);
  }
  try {
    return jsonSchema.input({ target: "draft-2020-12", libraryOptions: LIBRARY_OPTIONS[vendor] });
  } catch (cause) {
    const message = `this ${vendor} schema gives no JSON Schema: ${Object(cause).message}`;
    throw new AskbackError("invalid_schema", message, { cause });
  }
}
