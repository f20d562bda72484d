import { loadScript } from "../engine/scripts.js";

/** A part of the widget that is fetched only when it is needed. */
export class Download<Part> {
  /** The part, once it has arrived. */
  part: Part | undefined;
  readonly #fetch: () => Promise<Part>;
  #underWay: Promise<void> | undefined;
  #failed = false;

  constructor(fetch: () => Promise<Part>) {
    this.#fetch = fetch;
  }

  /**
   * Fetches the part if it is missing, and calls `repaint` when there is news. It returns whether to wait for that:
   * after a failure, the caller does without the part while each call tries again.
   */
  isAwaited(repaint: () => void): boolean {
    if (this.part) return false;
    const isFirstTry = !this.#failed;
    this.#underWay ??= loadScript(this.#fetch).then(
      (part) => {
        this.part = part;
      },
      () => {
        this.#failed = true;
        this.#underWay = undefined;
      },
    );
    void this.#underWay.then(() => (isFirstTry || this.part) && repaint());
    return isFirstTry;
  }
}
