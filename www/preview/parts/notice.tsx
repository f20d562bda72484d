import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import { t } from "../words/index.js";
import { Button } from "./buttons.js";

const SHOWN_MS = 5000;
const SHOWN_WITH_ACTION_MS = 15_000;

interface Told {
  text: string;
  tone: "good" | "bad";
  action?: { label: string; run(): void };
}

const notice = signal<Told | undefined>(undefined);

/** Says what just happened. Bad news stays until it is dismissed. */
export function tell(text: string, tone: Told["tone"] = "good", action?: Told["action"]): void {
  const told = { text, tone, action };
  notice.value = told;
  if (tone === "good")
    setTimeout(() => notice.value === told && dismiss(), action ? SHOWN_WITH_ACTION_MS : SHOWN_MS);
}

function dismiss(): void {
  notice.value = undefined;
}

export function Notice() {
  const action = notice.value?.action;
  const act = () => {
    dismiss();
    action?.run();
  };
  return (
    <div role="status">
      {notice.value && (
        <p class={`notice ${notice.value.tone}`}>
          {notice.value.text}
          {action && <Button look="link" label={action.label} onClick={act} />}
          <Button look="icon" icon={X} label={t("close")} onClick={dismiss} />
        </p>
      )}
    </div>
  );
}
