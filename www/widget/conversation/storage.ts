import type { ConversationOptions, Message } from "../../entries/index.js";
import type { Edit } from "./edits.js";
import { digest, isOfWidget, type Keys } from "./keys.js";
import type { Area } from "./place.js";

/** What is kept of a conversation. Every key is optional, since storage may hold anything. */
export interface Kept {
  /** The engine's state. */
  snapshot?: string;
  /** Those of the settings that it began with. */
  identity?: string;
  basis?: string;
  /** The page on which it began. */
  source?: ConversationOptions["source"];
  /** The log and the values, which outlive a snapshot that a changed flow refuses. */
  messages?: Message[];
  values?: ConversationOptions["values"];
  /** How many of the messages belong to conversations that this one carries on. */
  inherited?: number;
  /** The flow's language, for the time until it is connected again. */
  locale?: string;
  /** Whether `askback-done` has been fired. */
  done?: boolean;
  /** Whether an answer awaits approval. */
  held?: boolean;
  /** The text in the box. */
  draft?: string;
  /** Typed text that is on its way, for which no turn has come yet. */
  sent?: string;
  /** Typed messages that wait their turn. */
  queued?: string[];
  /** Changes to the summary that the conversation has not taken. */
  edits?: Edit[];
  /** Whether the flow asks for a sensitive value; and then, for localStorage, the snapshot without any. */
  sensitive?: boolean;
  publicSnapshot?: string;
  /** In a tab's whole copy: the digest of what localStorage got of it. */
  copyOf?: string;
}

export const hasAnswer = ({ messages, sent }: Kept): boolean =>
  Boolean(sent || messages?.some(({ role }) => role === "user"));

/** Stands in for blocked or full storage, so that a remounted element still finds its conversation. */
const memory = new Map<string, string>();

/**
 * Reads and writes one conversation in the browser's storage. localStorage outlasts the visit, so it gets nothing
 * that may be sensitive. The tab then keeps the whole in sessionStorage, for a reload.
 */
export class Store {
  readonly area: Area;
  readonly #keys: Keys;

  constructor(area: Area, keys: Keys) {
    this.area = area;
    this.#keys = keys;
  }

  /** The same conversation's store in another area. */
  in(area: Area): Store {
    return new Store(area, this.#keys);
  }

  /** `basis` is that of the present settings. */
  read(basis: string): Kept {
    const { own, plain } = this.#keys;
    // Version 0.1.0 had one key for a widget, whatever its inputs.
    const earlier = own !== plain && !getText(this.area, own) ? getText(this.area, plain) : undefined;
    if (earlier && parse(earlier).basis === basis) {
      remove(this.area, plain);
      setText(this.area, own, earlier);
    }
    const text = getText(this.area, own);
    const whole = this.area === "localStorage" ? parse(getText("sessionStorage", own)) : {};
    return whole.copyOf && whole.copyOf === digest([text]) ? whole : parse(text);
  }

  /** `kept` is called only if there is somewhere to put its result. */
  write(kept: () => Kept): void {
    if (!this.area) return;
    const { own } = this.#keys;
    const whole = kept();
    // Removed first: if storage is full, an older state must not come back after a reload.
    this.clear();
    if (this.area === "sessionStorage" || !whole.sensitive) {
      setText(this.area, own, JSON.stringify(whole));
      return;
    }
    const { identity, basis, source, messages, inherited, locale, done, held, sensitive, publicSnapshot } =
      whole;
    const text = JSON.stringify({
      identity,
      basis,
      source,
      messages,
      inherited,
      locale,
      done,
      held,
      sensitive,
      snapshot: publicSnapshot,
    });
    setText(this.area, own, text);
    setText("sessionStorage", own, JSON.stringify({ ...whole, copyOf: digest([text]) }));
  }

  clear(): void {
    this.#remove(this.#keys.own);
  }

  /** Removes the widget's conversations with any inputs. */
  clearAll(): void {
    for (const key of this.#keysOfWidget()) this.#remove(key);
  }

  /** Removes the widget's other conversations in which nothing was said, or each page visited would leave one. */
  clearUnused(): void {
    for (const key of this.#keysOfWidget()) {
      const kept = parse(getText(this.area, key));
      if (key !== this.#keys.own && !hasAnswer(kept) && !kept.draft && !kept.edits?.length)
        remove(this.area, key);
    }
  }

  #remove(key: string): void {
    remove(this.area, key);
    if (this.area === "localStorage") remove("sessionStorage", key);
  }

  #keysOfWidget(): string[] {
    const inMemory = [...memory.keys()].map((key) => key.replace(`${this.area} `, ""));
    const stored = unlessBlocked(this.area, Object.keys) ?? [];
    return [...inMemory, ...stored].filter((key) => isOfWidget(key, this.#keys));
  }
}

function parse(text: string | undefined): Kept {
  try {
    const kept: Kept = JSON.parse(text ?? "{}");
    const { messages = [], queued = [], edits = [] } = kept;
    const texts = [...messages.map(({ text }) => text), ...queued, ...edits.map(({ name }) => name)];
    return texts.every((text) => typeof text === "string") ? kept : {};
  } catch {
    return {};
  }
}

/** Gives `undefined` if the storage is blocked or full. */
function unlessBlocked<Result>(area: Area, use: (storage: Storage) => Result): Result | undefined {
  try {
    return area ? use(window[area]) : undefined;
  } catch {
    return undefined;
  }
}

const getText = (area: Area, key: string): string | undefined =>
  memory.get(`${area} ${key}`) ?? unlessBlocked(area, (storage) => storage.getItem(key)) ?? undefined;

function setText(area: Area, key: string, text: string): void {
  const isStored = unlessBlocked(area, (storage) => {
    storage.setItem(key, text);
    return true;
  });
  if (!isStored) memory.set(`${area} ${key}`, text);
}

function remove(area: Area, key: string): void {
  memory.delete(`${area} ${key}`);
  unlessBlocked(area, (storage) => storage.removeItem(key));
}
