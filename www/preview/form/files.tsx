import type { Path } from "../document/json.js";
import { type Notation, NUMBER } from "../document/notation.js";
import { t } from "../words/index.js";
import { Input, Toggle } from "./controls.js";

const MEGABYTE = 1024 * 1024;

const MEDIA_TYPES: Notation = {
  read(typed) {
    const types = typed.split(/[\s,，;]+/).filter(Boolean);
    return types.length ? types : undefined;
  },
  show: (value) => [value ?? []].flat().join(", "),
};

const MEGABYTES: Notation = {
  read(typed) {
    const size = NUMBER.read(typed);
    return typeof size === "number" ? Math.round(size * MEGABYTE) : size;
  },
  show: (bytes) => NUMBER.show(typeof bytes === "number" ? Number((bytes / MEGABYTE).toPrecision(4)) : bytes),
};

/** The rules of a `file` field. */
export function FileRules({ field }: { field: Path }) {
  return (
    <>
      <div class="columns">
        <Input
          path={[...field, "accept"]}
          label={t("accept")}
          hint={t("acceptHint")}
          notation={MEDIA_TYPES}
          offers={["image/*", "application/pdf", "image/*, application/pdf"]}
          placeholder=""
        />
        <Input
          path={[...field, "maxBytes"]}
          label={t("maxMegabytes")}
          notation={MEGABYTES}
          placeholder="10"
        />
      </div>
      <Toggle path={[...field, "multiple"]} label={t("severalFiles")} />
    </>
  );
}
