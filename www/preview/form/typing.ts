import { useRef } from "preact/hooks";
import { text } from "../document/editing.js";

/**
 * For a box whose value other places follow. Each keystroke is applied to the state in which the typing began:
 * on its way to `items`, a name passes through `item`, and must not take over what is already called so.
 */
export function useTypingStart<T>(present: () => T) {
  const start = useRef<{ state: T; led: string }>(undefined);
  return {
    /** Makes an edit from the state at the start, or from the present one if something else has changed since. */
    edit(change: (start: T) => void): void {
      const state = start.current?.led === text.value ? start.current.state : present();
      change(state);
      start.current = { state, led: text.value };
    },
    end(): void {
      start.current = undefined;
    },
  };
}
