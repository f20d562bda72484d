// askback as a site calls it, with a model that answers at once and finds nothing.
import { createConversation, matchChoice } from "../../dist/index.js";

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

/** The package keeps its instance to itself, so its memory is noted as it is made. */
async function loadCore() {
  const { instantiate } = WebAssembly;
  /** @type {WebAssembly.Memory | undefined} */
  let made;
  WebAssembly.instantiate = async (/** @type {any} */ module, /** @type {any} */ imports) => {
    const result = await instantiate(module, imports);
    made = (result.instance ?? result).exports.memory;
    return result;
  };
  await matchChoice("a", ["a"]);
  WebAssembly.instantiate = instantiate;
  if (!made) throw new Error("askback made no WebAssembly instance");
  return made;
}

const memory = await loadCore();

/** The size of the wasm's memory, in bytes. */
export const memoryBytes = () => memory.buffer.byteLength;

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
