// Type tests: `npx tsc` fails if a content's type is not exactly the one that is written here.
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import * as v from "valibot";
import { z } from "zod";
import { type AskChat, ask } from "../../www/entries/ask.js";
import { useAsk } from "../../www/entries/react.js";

type Same<One, Other> =
  (<T>() => T extends One ? 1 : 2) extends <T>() => T extends Other ? 1 : 2 ? true : false;
declare function gives<Expected>(): <Content>(
  chat: Promise<AskChat<Content>>,
  isSame: Same<Content, Expected>,
) => void;
const message = "Tell me.";

const team = z.object({
  plan: z.enum(["pro", "team"]),
  seats: z.int().default(1),
  tags: z.array(z.string()).optional(),
});
gives<{ plan: "pro" | "team"; seats: number; tags?: string[] | undefined }>()(
  ask({ message, schema: team }),
  true,
);
gives<Date>()(ask({ message, schema: z.iso.date().transform((day) => new Date(day)) }), true);
gives<{ seats: number }>()(
  ask({ message, schema: toStandardJsonSchema(v.object({ seats: v.number() })) }),
  true,
);
gives<{ seats: number }>()(ask({ message, schema: type({ seats: "number" }) }), true);
gives<"a" | "b">()(ask({ message, schema: { enum: ["a", "b"] } }), true);
gives<{ seats: number; tags?: string[]; floor?: number | null }>()(
  ask({
    message,
    schema: {
      type: "object",
      required: ["seats"],
      properties: {
        seats: { type: "integer" },
        tags: { type: "array", items: { type: "string" } },
        floor: { type: ["integer", "null"] },
      },
    },
  }),
  true,
);
gives<unknown>()(ask({ message, schema: JSON.parse("{}") as object }), true);
gives<Record<string, string | number | boolean | string[]>>()(
  ask({ message, fields: [{ name: "a", type: "text" }] }),
  true,
);

const result = await (
  await ask({ message, schema: team, validate: ({ seats }) => (seats > 5 ? { seats: "No." } : undefined) })
).result;
if (result.action === "accept") result.content.seats satisfies number;
// @ts-expect-error Only an accepted result has a content.
result.content.seats;

export function useSeats(): number | undefined {
  return useAsk({ message, schema: team }, { onResult: ({ content }) => void content?.plan }).result?.content
    ?.seats;
}
