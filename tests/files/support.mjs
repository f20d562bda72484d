// Flows that take files, and files to give them.
import { existsSync, readdirSync } from "node:fs";
import { crc32, deflateSync } from "node:zlib";
import { asking, desk, NOTE } from "../results/support.mjs";
import { API_KEY } from "../support/server.mjs";

/** A real PNG of one colour. */
export function png(side = 8, colour = [40, 120, 200]) {
  const number = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  function chunk(name, data) {
    const named = Buffer.concat([Buffer.from(name), data]);
    return Buffer.concat([number(data.length), named, number(crc32(named))]);
  }
  const line = [0, ...Array(side).fill(colour).flat()];
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.concat([number(side), number(side), Buffer.of(8, 2, 0, 0, 0)])),
    chunk("IDAT", deflateSync(Buffer.from(Array(side).fill(line).flat()))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** A picture that is padded to a size. */
export const pngOfSize = (bytes) => Buffer.concat([png()], bytes);
export const photo = (name = "leak.png", bytes = png()) => new File([bytes], name, { type: "image/png" });

export const PHOTO = { name: "photo", label: "photo", type: "file", accept: ["image/*"], maxBytes: 50_000 };

/** Asks for a photo and then for a note. */
export const quote = (results = true, field = {}, more = {}) =>
  desk(results, { steps: [asking("p", [{ ...PHOTO, ...field }]), asking("q", [NOTE])], ...more });

export async function upload(server, body, { name = "a.png", ...options } = {}) {
  const query = new URLSearchParams({ step: "p", field: "photo", name });
  const response = await fetch(`${server.url}${server.base}/files?${query}`, {
    method: "POST",
    body,
    duplex: "half",
    ...options,
  });
  const text = await response.text();
  return { status: response.status, text, json: JSON.parse(text) };
}

export const download = (server, id, key = API_KEY) =>
  fetch(`${server.url}${server.base}/files/${id}`, {
    headers: key ? { authorization: `Bearer ${key}` } : {},
  });

export const bytesOf = async (response) => Buffer.from(await (await response).arrayBuffer());

export const namesIn = (folder) => (existsSync(folder) ? readdirSync(folder) : []);
