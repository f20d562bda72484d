// Copied into every consumer project.

const questioner = (question, ...more) => ({
  id: "table",
  steps: [
    {
      id: "ask",
      type: "questioner",
      question,
      fields: [
        { name: "area", label: "Area", enum: ["Inside", "Terrace"] },
        { name: "guests", label: "Guests", type: "integer" },
        ...more,
      ],
    },
  ],
});

export const flow = questioner("Where would you like to sit?");

/** A name in lower case is taken only once the tagger has been loaded. */
const NAME = { name: "name", label: "Name", format: "name" };
const plainFlow = questioner("Where would you like to sit?", NAME);

/** Real Jinja, which only the full build has. */
const jinjaFlow = questioner("{% if 2 > 1 %}Where{% endif %} would you like to sit?", NAME);

/** Completes one conversation on each wasm build. */
export async function converse(createConversation, options = {}) {
  const results = [];
  for (const each of [plainFlow, jinjaFlow]) {
    const chat = await createConversation({ flow: each, ...options });
    const { messages } = await chat.start();
    await chat.reply("the terrace");
    await chat.reply("four");
    const { output } = await chat.reply("okafor");
    chat.dispose();
    results.push({ question: messages.at(-1), area: output.area, guests: output.guests, name: output.name });
  }
  return results;
}
