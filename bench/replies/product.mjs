// askback as a site calls it, with a model that answers at once and finds nothing.

/**
 * One line of a suite. With `known`, the reply is to the summary of those values.
 * @typedef {object} Case
 * @property {string} locale
 * @property {string} now An RFC 3339 time with its offset.
 * @property {string} question
 * @property {Field[]} fields
 * @property {Record<string, unknown>} [known]
 * @property {string} reply
 *
 * @typedef {{ name: string, label: string, type?: string, enum?: string[], required?: boolean }} Field
 */

/** @type {WebAssembly.Memory | undefined} */
let memory;

// The package keeps its instance to itself, so its memory is noted as it is made.
const instantiate = WebAssembly.instantiate;
WebAssembly.instantiate = async (/** @type {any} */ module, /** @type {any} */ imports) => {
  const made = await instantiate(module, imports);
  memory ??= (made.instance ?? made).exports.memory;
  return made;
};
const { createConversation } = await import("../../dist/index.js");

/** The size of the wasm's memory, in bytes. */
export const memoryBytes = () => memory?.buffer.byteLength ?? Number.NaN;

/**
 * The microseconds that `reply()` takes in a new conversation, from the call to the next turn.
 * @param {Case} one
 */
export async function timeReply({ locale, now, question, fields, known, reply }) {
  const step = { id: "ask", type: "questioner", question, fields, confirm: known !== undefined };
  const flow = { id: "bench", locale, steps: [{ ...step, allowExit: true }] };
  const chat = await createConversation({
    flow,
    now,
    values: known,
    transport: async () => ({ values: {} }),
  });
  await chat.start();
  const began = performance.now();
  await chat.reply(reply);
  const took = 1000 * (performance.now() - began);
  chat.dispose();
  return took;
}
