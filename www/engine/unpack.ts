// Builds the value that the core hands over. src/web/packing.rs packs it, and describes the entries.

const NULL = 0;
const BOOLEAN = 1;
const NUMBER = 2;
const TEXT = 3;
const LIST = 4;
const MAP = 5;

/** `shapes` has the keys of each kind of struct. */
export function unpack(entries: Float64Array, text: string, shapes: readonly string[][]): unknown {
  let entriesRead = 0;
  let textRead = 0;

  function next(): unknown {
    const kind = entries[entriesRead++];
    const number = entries[entriesRead++] ?? 0;
    switch (kind) {
      case NULL:
        return null;
      case BOOLEAN:
        return number === 1;
      case NUMBER:
        return number;
      case TEXT:
        textRead += number;
        return text.slice(textRead - number, textRead);
      case LIST:
        return list(number);
      case MAP:
        return map(number);
      default:
        return struct(shapes[number] ?? []);
    }
  }

  function list(length: number): unknown[] {
    const items = [];
    while (items.length < length) items.push(next());
    return items;
  }

  function map(size: number): Record<string, unknown> {
    const object: Record<string, unknown> = {};
    for (let read = 0; read < size; read++) object[next() as string] = next();
    return object;
  }

  function struct(keys: readonly string[]): Record<string, unknown> {
    const object: Record<string, unknown> = {};
    for (const key of keys) object[key] = next();
    return object;
  }

  return next();
}
