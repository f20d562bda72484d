const FIRST_MS = 3000;
const LONGEST_MS = 30_000;

/** Repeats a look at growing intervals, and skips it while nobody sees the page. */
export class Poller {
  readonly #look: () => Promise<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(look: () => Promise<void> | undefined) {
    this.#look = look;
  }

  /** Starts or stops it. Asking for what already holds changes nothing. */
  run(wanted: boolean): void {
    if (!wanted) {
      clearTimeout(this.#timer);
      this.#timer = undefined;
    } else if (!this.#timer) this.#wait(FIRST_MS);
  }

  #wait(delay: number): void {
    const timer = setTimeout(async () => {
      if (!document.hidden) await this.#look();
      if (this.#timer === timer) this.#wait(Math.min(delay * 1.5, LONGEST_MS));
    }, delay);
    this.#timer = timer;
  }
}
