import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import { t } from "../words/index.js";
import { Button } from "./buttons.js";

const SHOWN_MS = 5000;

const notice = signal<{ text: string; tone: "good" | "bad" } | undefined>(undefined);

/** Says what just happened. Bad news stays until it is dismissed. */
export function tell(text: string, tone: "good" | "bad" = "good"): void {
  const told = { text, tone };
  notice.value = told;
  if (tone === "good") setTimeout(() => notice.value === told && dismiss(), SHOWN_MS);
}

function dismiss(): void {
  notice.value = undefined;
}

export function Notice() {
  return (
    <div role="status">
      {notice.value && (
        <p class={`notice ${notice.value.tone}`}>
          {notice.value.text}
          <Button look="icon" icon={X} label={t("close")} onClick={dismiss} />
        </p>
      )}
    </div>
  );
}
