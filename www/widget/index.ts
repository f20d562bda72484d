import type { AskbackError, Turn } from "../entries/index.js";
import { AskbackChat } from "./element.js";

export { AskbackChat };

declare global {
  interface HTMLElementTagNameMap {
    "askback-chat": AskbackChat;
  }
  interface GlobalEventHandlersEventMap {
    "askback-turn": CustomEvent<Turn>;
    "askback-done": CustomEvent<Record<string, unknown>> & { conversationId?: string };
    "askback-error": CustomEvent<AskbackError>;
  }
}

// A server has no registry, and a page may load the script twice.
if (globalThis.customElements && !customElements.get("askback-chat")) {
  customElements.define("askback-chat", AskbackChat);
}
