/** A flow in a link's fragment, which a browser sends to no server: deflated, then base64url. */

/** Above the largest flow, and low enough that a small link cannot fill the memory. */
const UNPACKED_BYTES = 2 * 1024 * 1024;

/** The link is built from the page's bare address, so it carries nothing but the flow. */
export async function linkTo(text: string): Promise<string> {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const fragment = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${location.origin}${location.pathname}#flow=${fragment}`;
}

/** Rejects if the link is cut short or altered, which the stream's checksum shows. */
export async function textOfLink(fragment: string): Promise<string> {
  const binary = atob(fragment.replaceAll("-", "+").replaceAll("_", "/"));
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > UNPACKED_BYTES) throw new RangeError("The link unpacks to more than any flow.");
      output.enqueue(chunk);
    },
  });
  const packed = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded)).text();
}
