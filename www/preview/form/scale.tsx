import { at, set } from "../document/editing.js";
import { asObject, isObject, type Json, type JsonObject, type Path, withValue } from "../document/json.js";
import { swapped } from "../document/set-aside.js";
import { t } from "../words/index.js";
import { Input, Switch } from "./controls.js";

const USUAL_ENDS: Record<string, JsonObject> = { numbers: { min: 0, max: 10 }, stars: { min: 1, max: 5 } };

/** An integer field's `scale`. One that has no bounds yet gets the usual ones. */
export function Scale({ field }: { field: Path }) {
  const path = [...field, "scale"];
  const { scale, ...rest } = asObject(at(field));
  const shown = isObject(scale) ? (scale.style ?? "numbers") : "box";
  const show = (style: Json | undefined) => {
    const labels = swapped(path, shown === "box" ? "box" : "scale", scale, style === "box" ? "box" : "scale");
    if (style === "box") return set(field, rest);
    const hasUsualEnds = ["min", "max"].every((end) => rest[end] === USUAL_ENDS[`${shown}`]?.[end]);
    const ends = USUAL_ENDS[`${style}`];
    const bounded = hasUsualEnds ? { ...rest, ...ends } : { ...ends, ...rest };
    set(field, withValue(bounded, ["scale"], { ...asObject(labels), style: style ?? null }));
  };
  return (
    <div class="stack tight">
      <div class="inline">
        <Switch
          needed
          path={[...path, "style"]}
          label={t("showAs")}
          options={[
            ["box", t("scale.box")],
            ["numbers", t("scale.numbers")],
            ["stars", t("scale.stars")],
          ]}
          read={() => shown}
          write={show}
        />
      </div>
      {shown !== "box" && (
        <div class="columns">
          <Input path={[...path, "low"]} label={t("scaleLow")} />
          <Input path={[...path, "high"]} label={t("scaleHigh")} />
        </div>
      )}
    </div>
  );
}
