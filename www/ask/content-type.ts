// The type of the content that a schema gives.
import type { StandardSchema } from "./schema.js";

/** The output type of a Standard Schema, or the type that a literal JSON Schema describes. */
export type ContentOf<Schema> = Schema extends StandardSchema<infer Output> ? Output : Described<Schema>;

type Described<Schema> = Schema extends { const: infer Only }
  ? Only
  : Schema extends { enum: readonly (infer Choice)[] }
    ? Choice
    : Schema extends { properties: infer Properties }
      ?
          | ObjectOf<Properties, Schema extends { required: readonly (infer Name)[] } ? Name : never>
          | NullIn<Schema>
      : Schema extends { oneOf: readonly (infer Alternative)[] } | { anyOf: readonly (infer Alternative)[] }
        ? Described<Alternative>
        : Schema extends { type: infer Names }
          ? Named<Names extends readonly (infer Name)[] ? Name : Names, Schema>
          : unknown;

type Named<Name, Schema> = Name extends keyof Plain
  ? Plain[Name]
  : Name extends "array"
    ? (Schema extends { items: infer Item } ? Described<Item> : unknown)[]
    : unknown;

interface Plain {
  string: string;
  integer: number;
  number: number;
  boolean: boolean;
  null: null;
  object: Record<string, unknown>;
}

type NullIn<Schema> = Schema extends { type: readonly (infer Name)[] }
  ? "null" extends Name
    ? null
    : never
  : never;

/** A list of names that is not literal says nothing about which are required. */
type ObjectOf<Properties, Names, Required = string extends Names ? never : Names> = Flat<
  {
    -readonly [Name in keyof Properties as Name extends Required ? Name : never]: Described<Properties[Name]>;
  } & {
    -readonly [Name in keyof Properties as Name extends Required ? never : Name]?: Described<
      Properties[Name]
    >;
  }
>;

type Flat<Type> = { [Name in keyof Type]: Type[Name] };
