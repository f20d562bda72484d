/** Handing a text to the author: by the clipboard, or as a file. */

import { Check, Copy } from "lucide-preact";
import { useId, useRef, useState } from "preact/hooks";
import { t } from "../words/index.js";
import { Button } from "./buttons.js";

export function download(name: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A text with a button that copies it. Without a clipboard, as on plain HTTP, the button selects it. */
export function Copyable({ label, text, rows }: { label: string; text: string; rows: number }) {
  const [copied, setCopied] = useState<string>();
  const box = useRef<HTMLTextAreaElement>(null);
  const id = useId();
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      box.current?.select();
    }
  };
  return (
    <div class="setting">
      <div class="spread">
        <label for={id} class="label">
          {label}
        </label>
        <Button
          look="link"
          icon={copied === text ? Check : Copy}
          label={t(copied === text ? "copied" : "copy")}
          onClick={copy}
        />
      </div>
      <textarea id={id} ref={box} class="code fixed" readOnly rows={rows} value={text} />
    </div>
  );
}
