import { signal } from "@preact/signals";
import { CircleCheck, FileUp } from "lucide-preact";
import { useEffect, useId, useState } from "preact/hooks";
import type { FileSource, Imported } from "../../engine/importing.js";
import { explainImport, replayTranscript } from "../../entries/authoring.js";
import type { Mismatch, Phrase } from "../../generated/types.js";
import { type Appended, withFieldsAdded, withStepsAdded } from "../document/appending.js";
import { at, flow, setFlow, text } from "../document/editing.js";
import { fieldsOf } from "../document/fields.js";
import { asObject, asText, formatted, isObject, type Path, parsed } from "../document/json.js";
import { localesOf, textIn } from "../document/locales.js";
import { selected, selection } from "../document/selection.js";
import { add } from "../document/shelf.js";
import { stepsOf } from "../document/steps.js";
import { Button } from "../parts/buttons.js";
import { Dialog } from "../parts/dialog.js";
import { Typed } from "../parts/typed.js";
import { t } from "../words/index.js";
import { phrased } from "../words/remarks/index.js";

/** The dialog shows while this is set. `into` is a questioner that asked for fields. */
export const importing = signal<{ file?: File; into?: Path } | undefined>(undefined);

type Finding =
  | { kind: "imported"; imported: Imported; phrases: Phrase[] }
  | { kind: "replayed"; mismatch: Mismatch | null }
  /** `mendable` is the text of a flow whose JSON is sound, so that the editor can show its error. */
  | { kind: "refused"; refusal: Phrase; mendable?: string };

async function examine(source: File | string, part: string | undefined): Promise<Finding> {
  try {
    const file: FileSource = typeof source === "string" ? source : new Uint8Array(await source.arrayBuffer());
    const json = parsed(typeof source === "string" ? source : await source.text());
    if (asObject(json).exchanges)
      return { kind: "replayed", mismatch: await replayTranscript(text.value, file) };
    const explained = await explainImport(file, { part });
    if ("imported" in explained) return { kind: "imported", ...explained };
    const mendable = isObject(json) && "steps" in json && "id" in json ? formatted(json) : undefined;
    return { kind: "refused", refusal: explained.refusal, mendable };
  } catch (error) {
    return { kind: "refused", refusal: (error as Error).message };
  }
}

function close(): void {
  importing.value = undefined;
}

function openAsNew(flowText: string): void {
  add(`${flowText}\n`);
  selection.value = ["steps", 0];
  close();
}

/** A way to add what is imported to the open flow. */
interface Addition extends Appended {
  label: string;
}

function additionsOf(imported: Imported, into: Path | undefined): Addition[] {
  const [own, other] = [flow.value, asObject(imported.flow)];
  if (!own) return [];
  const target = into ?? (selected.value?.step.type === "questioner" ? selected.value.path : undefined);
  const fields = target &&
    imported.format !== "flow" && {
      label: t("addFieldsTo", asText(at([...target, "id"]))),
      ...withFieldsAdded(own, other, target),
    };
  const steps = !into && { label: t("appendSteps"), ...withStepsAdded(own, other) };
  return [fields || [], steps || []].flat();
}

function apply(addition: Addition): void {
  setFlow(addition.flow);
  selection.value = addition.step;
  close();
}

export function ImportDialog({ file, into }: { file?: File; into?: Path }) {
  const id = useId();
  const [pasted, setPasted] = useState("");
  const [part, setPart] = useState<string>();
  const [finding, setFinding] = useState<Finding>();
  const source = file ?? pasted;
  // They outlive a finding, so that after a part that is refused another can be chosen.
  const [parts, setParts] = useState<string[]>([]);
  useEffect(() => {
    setPart(undefined);
    setParts([]);
  }, [source]);
  useEffect(() => {
    if (finding?.kind === "imported") setParts(finding.imported.parts);
  }, [finding]);
  useEffect(() => {
    let wanted = true;
    if (source) void examine(source, part).then((found) => wanted && setFinding(found));
    else setFinding(undefined);
    return () => {
      wanted = false;
    };
  }, [source, part]);

  const imported = finding?.kind === "imported" ? finding.imported : undefined;
  const mendable = finding?.kind === "refused" && finding.mendable;
  const additions = imported ? additionsOf(imported, into) : [];
  const actions = imported ? (
    <>
      {additions.map((addition) => (
        <Button
          key={addition.label}
          look={into && "main"}
          label={addition.label}
          onClick={() => apply(addition)}
        />
      ))}
      <Button
        look={into ? undefined : "main"}
        label={t("openAsNew")}
        onClick={() => openAsNew(formatted(imported.flow))}
      />
    </>
  ) : (
    mendable && <Button label={t("openAnyway")} onClick={() => openAsNew(mendable)} />
  );
  return (
    <Dialog title={t("import")} onClose={close} actions={actions}>
      <label class="drop">
        <FileUp size={24} aria-hidden />
        <b>{file?.name ?? t("dropHere")}</b>
        {!finding && <span class="hint">{t("importFormats")}</span>}
        <input
          type="file"
          class="unseen"
          onChange={({ currentTarget }) => {
            importing.value = { into, file: currentTarget.files?.[0] };
            // So that the same file, once mended, can be chosen again.
            currentTarget.value = "";
          }}
        />
      </label>
      {!file && <Typed code rows={4} label={t("orPaste")} value={pasted} onInput={setPasted} />}
      {parts.length > 1 && (
        <div class="setting">
          <label for={id} class="label">
            {t("part")}
          </label>
          <select
            id={id}
            value={part ?? imported?.part}
            onChange={(event) => setPart(event.currentTarget.value)}
          >
            {parts.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
        </div>
      )}
      <div class="stack" role="status">
        {finding?.kind === "refused" && <Refusal refusal={finding.refusal} />}
        {finding?.kind === "replayed" && <Replay mismatch={finding.mismatch} />}
        {finding?.kind === "imported" && <Report {...finding} additions={additions} />}
      </div>
    </Dialog>
  );
}

function Refusal({ refusal }: { refusal: Phrase }) {
  const path = typeof refusal === "object" && "path" in refusal && refusal.path;
  return (
    <p class="warning bad">
      {path && <code>{path} </code>}
      {phrased(refusal)}
    </p>
  );
}

function Report({
  imported,
  phrases,
  additions,
}: {
  imported: Imported;
  phrases: Phrase[];
  additions: Addition[];
}) {
  const steps = stepsOf(asObject(imported.flow));
  const fields = steps.flatMap(({ step }) => fieldsOf(step));
  const [locale] = localesOf(asObject(imported.flow));
  const remarked = additions.filter(({ remarks }) => remarks.length);
  return (
    <>
      <p class="good">
        <CircleCheck size={16} aria-hidden />
        {t("importedAs", t(`import.${imported.format}`), steps.length, fields.length)}
      </p>
      <div class="buttons">
        {fields.map(({ label }, index) => (
          <span key={index} class="tag">
            {asText(textIn(label, locale))}
          </span>
        ))}
      </div>
      <h3>{t(imported.notes.length ? "notCarried" : remarked.length ? "allCarriedAsNew" : "allCarried")}</h3>
      {imported.notes.length > 0 && (
        <ul class="notes">
          {phrases.map((phrase, index) => (
            <li key={index}>
              <code>{imported.notes[index]?.place}</code> {phrased(phrase)}
            </li>
          ))}
        </ul>
      )}
      {remarked.map(({ label, remarks }) => (
        <section key={label} class="stack tight" aria-label={label}>
          <h3>{t("withAction", label)}</h3>
          <ul class="notes">
            {remarks.map(({ kind, name, to = "" }, index) => (
              <li key={index}>
                <code>{name}</code> {t(`remark.${kind}`, to)}
              </li>
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}

function Replay({ mismatch }: { mismatch: Mismatch | null }) {
  if (!mismatch)
    return (
      <p class="good">
        <CircleCheck size={16} aria-hidden />
        {t("replayPasses")}
      </p>
    );
  return (
    <>
      <p class="warning bad">{t("replayDiffers", mismatch.path)}</p>
      <span class="label">{t("expected")}</span>
      <pre>{formatted(mismatch.expected)}</pre>
      <span class="label">{t("actual")}</span>
      <pre>{formatted(mismatch.actual)}</pre>
    </>
  );
}

/** Makes the whole page a drop zone. */
export function acceptDroppedFiles(): void {
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    importing.value = { ...importing.value, file };
  });
}
