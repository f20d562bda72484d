import { h } from "../dom.js";
import { lift } from "../top-layer.js";

/** Screens on which the floating panel would not fit. */
const PHONE = "(max-width: 520px), (max-height: 480px)";

/** The dialog that holds the panel: floating beside the launcher, or modal and full screen on a phone. */
export class Frame {
  readonly element = h("dialog");
  readonly #phone = matchMedia(PHONE);
  readonly #isLifted: () => boolean;
  #listening: AbortController | undefined;

  /**
   * `dismiss` is called when the browser closes the dialog, as Android's back gesture does. `isLifted` says whether
   * the launcher is in the top layer, where the dialog then has to be too.
   */
  constructor(dismiss: () => void, isLifted: () => boolean) {
    this.#isLifted = isLifted;
    this.element.onclose = () => {
      if (this.#listening && !this.element.open) dismiss();
    };
  }

  get shown(): boolean {
    return Boolean(this.#listening);
  }

  show(): void {
    if (this.#listening) return;
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    this.#phone.addEventListener("change", () => this.#present(), { signal });
    for (const type of ["resize", "scroll"]) {
      visualViewport?.addEventListener(type, () => this.#fit(), { signal });
    }
    this.#present();
  }

  hide(): void {
    this.#listening?.abort();
    this.#listening = undefined;
    this.#close();
  }

  #present(): void {
    this.#close();
    this.element.classList.toggle("full", this.#phone.matches);
    this.#fit();
    if (this.#phone.matches) {
      this.element.showModal();
      return;
    }
    if (this.#isLifted()) lift(this.element);
    // The attribute, unlike show(), leaves the focus where it is.
    this.element.open = true;
  }

  #close(): void {
    this.element.close();
    this.element.removeAttribute("popover");
  }

  /** A phone's keyboard shrinks the visual viewport and no CSS unit. Under a pinch zoom the panel stays put. */
  #fit(): void {
    if (!visualViewport || visualViewport.scale > 1) return;
    this.element.style.setProperty("--_viewport-top", `${visualViewport.offsetTop}px`);
    this.element.style.setProperty("--_viewport-height", `${visualViewport.height}px`);
  }
}
