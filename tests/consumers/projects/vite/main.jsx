import { createConversation } from "askback";
import "askback/widget";
import * as React from "react";
import { createRoot } from "react-dom/client";
import { askForSeats } from "./asking.js";
import { converse, flow } from "./conversation.js";

window.asked = askForSeats();

function App() {
  const [result, setResult] = React.useState();
  const [turns, setTurns] = React.useState(0);
  React.useEffect(() => {
    converse(createConversation).then(setResult);
  }, []);
  // Each turn renders again, with a new but equal flow.
  return (
    <>
      <askback-chat inline persist="none" flow={{ ...flow }} onaskback-turn={() => setTurns(turns + 1)} />
      <output id="result">{JSON.stringify(result)}</output>
    </>
  );
}

createRoot(document.querySelector("#root")).render(
  <React.StrictMode>
    <App />
  </React.StrictMode>,
);
