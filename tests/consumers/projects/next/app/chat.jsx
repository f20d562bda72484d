"use client";
import { createConversation } from "askback";
import { useAsk } from "askback/react";
import "askback/widget";
import { useEffect, useRef, useState } from "react";
import { converse, flow } from "../conversation.js";

export function Chat() {
  const chat = useRef();
  const [result, setResult] = useState();
  const onResult = (asked) => Object.assign(window, { asked });
  useAsk({ message: "How many seats?", schema: { type: "integer" }, values: { value: 4 } }, { onResult });
  useEffect(() => {
    // React sets no object property on an element that it hydrates.
    chat.current.flow = flow;
    converse(createConversation).then(setResult);
  }, []);
  return (
    <>
      <askback-chat ref={chat} inline />
      <output id="result">{JSON.stringify(result)}</output>
    </>
  );
}
