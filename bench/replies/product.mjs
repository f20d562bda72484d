// askback as a site calls it.
import { createConversation, matchChoice } from "../../dist/index.js";

/**
 * One line of a suite. With `known`, the reply is to the summary of those values.
 * @typedef {object} Case
 * @property {string} [id]
 * @property {string} locale
 * @property {string} now An RFC 3339 time with its offset.
 * @property {string} question
 * @property {Field[]} fields
 * @property {Record<string, unknown>} [known]
 * @property {string[]} [before] Earlier replies.
 * @property {string} reply
 * @property {{ values?: Record<string, unknown>, act?: "confirm" | "exit" }} [expect] What the reply means.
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

/** A model that answers at once and finds nothing. */
export const emptyModel = async () => ({ values: {} });

/**
 * A conversation that waits for the case's reply, and the turn that it waits with.
 * @param {Case} one
 * @param {typeof emptyModel} [transport]
 */
export async function openCase({ locale, now, question, fields, known, before = [] }, transport) {
  const step = { id: "ask", type: "questioner", question, fields, confirm: known !== undefined };
  const flow = { id: "bench", locale, steps: [{ ...step, allowExit: true }] };
  const chat = await createConversation({ flow, now, values: known, transport });
  let turn = await chat.start();
  for (const earlier of before) turn = await chat.reply(earlier);
  return { chat, turn };
}

/**
 * The microseconds that `reply()` takes in a new conversation, from the call to the next turn.
 * @param {Case} one
 */
export async function timeReply(one) {
  const { chat } = await openCase(one, emptyModel);
  const began = performance.now();
  await chat.reply(one.reply);
  const took = 1000 * (performance.now() - began);
  chat.dispose();
  return took;
}
