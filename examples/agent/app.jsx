// The page: the agent's messages, and under them askback's while it asks.
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { useAskingChat } from "./asking-chat.js";

/** @returns {import("react").ReactNode} */
function App() {
  const { chat, asking } = useAskingChat();
  const said = chat.messages.flatMap(({ role, parts }) =>
    parts.filter(({ type }) => type === "text").map(({ text }) => ({ role, text })),
  );
  const lines = [...said, ...asking.messages].map((line, place) => ({ ...line, place }));
  /** @param {string} text */
  const send = (text) => void (asking.turn || asking.busy ? asking.reply(text) : chat.sendMessage({ text }));
  const error = chat.error ?? asking.error;
  return (
    <form action={(form) => send(form.get("text"))}>
      <div role="log">
        {lines.map(({ role, text, place }) => (
          <p key={place} className={role}>
            {text}
          </p>
        ))}
      </div>
      {error && <p role="alert">{error.message}</p>}
      {asking.turn?.suggestions.map(({ label }) => (
        <button key={label} type="button" onClick={() => send(label)}>
          {label}
        </button>
      ))}
      <input
        name="text"
        aria-label="Your message"
        placeholder="Try: set up my team"
        autoComplete="off"
        required
      />
    </form>
  );
}

createRoot(document.querySelector("main")).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
