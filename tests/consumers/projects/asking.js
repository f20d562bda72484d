// Copied into every consumer project.
import { ask } from "askback/ask";

/** Completes one request, and gives its result. */
export async function askForSeats() {
  const chat = await ask({ message: "How many seats?", schema: { type: "integer" } });
  await chat.start();
  await chat.reply("four");
  return chat.result;
}
