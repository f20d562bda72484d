/** "Save as a test". A file is only handed over once it has passed against the open flow. */

import { signal } from "@preact/signals";
import { Download, StepForward } from "lucide-preact";
import { replayTranscript } from "../../entries/authoring.js";
import { at, text } from "../document/editing.js";
import { fieldsOf } from "../document/fields.js";
import { asText } from "../document/json.js";
import { error } from "../document/problems.js";
import { stepsOf } from "../document/steps.js";
import { Button } from "../parts/buttons.js";
import { download } from "../parts/handover.js";
import { tell } from "../parts/notice.js";
import { t } from "../words/index.js";
import { isOutdated, recording, replayReplies } from "./control.js";
import type { Recording } from "./recording.js";
import { transcriptOf } from "./transcript.js";

/** Where the trial differed from the flow, at the last attempt to save it. */
const refusal = signal<{ trial: Recording; flow: string; place: string } | undefined>(undefined);

async function save(trial: Recording): Promise<void> {
  const [flow, id] = [text.value, asText(at(["id"]))];
  const transcript = transcriptOf(trial, id);
  const mismatch = await replayTranscript(flow, transcript);
  refusal.value = mismatch ? { trial, flow, place: mismatch.path } : undefined;
  if (mismatch) return;
  download(`${id}.transcript.json`, transcript);
  if (stepsOf(trial.flow).some(({ step }) => fieldsOf(step).some(({ sensitive }) => sensitive)))
    tell(t("testHoldsSensitive"));
}

export function SaveButton() {
  const trial = recording.value;
  const failed = (failure: Error) => tell(failure.message, "bad");
  return (
    <Button
      look="link"
      icon={Download}
      label={t("saveTranscript")}
      disabled={!trial?.finished.length || Boolean(trial.plan.step || error.value)}
      onClick={() => trial && save(trial).catch(failed)}
    />
  );
}

export function SaveRefusal() {
  const { trial, flow, place } = refusal.value ?? {};
  if (!place || trial !== recording.value || flow !== text.value) return null;
  return (
    <div class="banner" role="alert">
      <p>{t("testWouldFail", place)}</p>
      {isOutdated.value && (
        <Button look="link" icon={StepForward} label={t("replayReplies")} onClick={replayReplies} />
      )}
    </div>
  );
}
