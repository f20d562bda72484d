// Copied into every consumer project.

const questioner = (question) => ({
  id: "table",
  steps: [
    {
      id: "ask",
      type: "questioner",
      question,
      fields: [
        { name: "area", label: "Area", enum: ["Inside", "Terrace"] },
        { name: "guests", label: "Guests", type: "integer" },
      ],
    },
  ],
});

export const flow = questioner("Where would you like to sit?");

/** Real Jinja, which only the full build has. */
const jinjaFlow = questioner("{% if 2 > 1 %}Where{% endif %} would you like to sit?");

/** Completes one conversation on each wasm build. */
export async function converse(createConversation, options = {}) {
  const results = [];
  for (const each of [flow, jinjaFlow]) {
    const chat = await createConversation({ flow: each, ...options });
    const { messages } = await chat.start();
    await chat.reply("the terrace");
    const { output } = await chat.reply("four");
    chat.dispose();
    results.push({ question: messages.at(-1), area: output.area, guests: output.guests });
  }
  return results;
}
