// Word documents, for flows/document.json.
import { randomUUID } from "node:crypto";
import { gzipSync } from "node:zlib";

const SCHEMAS = "http://schemas.openxmlformats.org";
const WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

/** @type {Map<string, { headers: Record<string, string>, bytes: Buffer }>} By the path of their address. */
export const documents = new Map();

/** @type {import("./serve.mjs").Tool} */
export function makeDocument({ document_name: name, content }, origin) {
  if (typeof name !== "string" || typeof content !== "string") {
    return { status: 400, body: { error: "give document_name and content as texts" } };
  }
  const path = `/documents/${randomUUID()}.docx`;
  const fileName = Buffer.from(`${name}.docx`).toString("hex").replace(/../g, "%$&");
  const headers = { "content-type": WORD, "content-disposition": `attachment; filename*=UTF-8''${fileName}` };
  documents.set(path, { headers, bytes: docx([name, ...content.split("\n")]) });
  return { status: 201, body: { URL: origin + path } };
}

/** @type {(paragraphs: string[]) => Buffer} */
function docx(paragraphs) {
  const escaped = paragraphs.map((text) =>
    text.replace(/\p{Cc}/gu, " ").replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`),
  );
  const body = escaped
    .map((text) => `<w:p><w:r><w:t xml:space="preserve">${text}</w:t></w:r></w:p>`)
    .join("");
  return zip({
    "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types">
      <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
      <Override PartName="/word/document.xml" ContentType="${WORD}.main+xml"/></Types>`,
    "_rels/.rels": `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"><Relationship Id="main"
      Type="${SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>`,
    "word/document.xml": `<w:document xmlns:w="${SCHEMAS}/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
  });
}

/** @type {(bytes: number, value: number) => Buffer} */
function integer(bytes, value) {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUIntLE(value, 0, bytes);
  return buffer;
}

/** A ZIP archive, written here so that the examples need no package. @type {(files: Record<string, string>) => Buffer} */
function zip(files) {
  let [entries, directory] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const [name, text] of Object.entries(files)) {
    // A gzip member is a 10-byte header, the deflated data, its CRC-32 and its length.
    const member = gzipSync(text);
    const [data, crc, length] = [member.subarray(10, -8), member.subarray(-8, -4), member.subarray(-4)];
    const [version, flags, deflate, time, date] = [20, 0, 8, 0, 33].map((value) => integer(2, value));
    const sizes = [crc, integer(4, data.length), length, integer(2, name.length), integer(2, 0)];
    const common = /** @type {Buffer[]} */ ([version, flags, deflate, time, date, ...sizes]);
    const place = [Buffer.alloc(10), integer(4, entries.length), Buffer.from(name)];
    directory = Buffer.concat([directory, integer(4, 0x02014b50), integer(2, 20), ...common, ...place]);
    entries = Buffer.concat([entries, integer(4, 0x04034b50), ...common, Buffer.from(name), data]);
  }
  const count = integer(2, Object.keys(files).length);
  const end = [
    integer(4, 0),
    count,
    count,
    integer(4, directory.length),
    integer(4, entries.length),
    integer(2, 0),
  ];
  return Buffer.concat([entries, directory, integer(4, 0x06054b50), ...end]);
}
