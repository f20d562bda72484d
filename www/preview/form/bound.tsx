import { at } from "../document/editing.js";
import { fieldsOf } from "../document/fields.js";
import { asObject, asText, type Json, type Path } from "../document/json.js";
import { MOMENTS, NEAR_NOW, NUMBER, typeNotation } from "../document/notation.js";
import { t } from "../words/index.js";
import { between, Input, RefInput, Select } from "./controls.js";

/** A field's `min` or `max`: a value, another field, or a ref. */
export function Bound({ path, label }: { path: Path; label: string }) {
  const [field, bound] = [asObject(at(path.slice(0, -1))), asObject(at(path))];
  const form = ["ref", "field"].find((key) => key in bound) ?? "value";
  const others = fieldsOf(at(path.slice(0, -3))).filter(({ name }) => name !== field.name);
  const alike = others.find(({ type }) => type === field.type) ?? others[0];
  const fresh: Record<string, Json> = { ref: { ref: "" }, field: { field: alike?.name ?? "" } };
  const example = MOMENTS[asText(field.type)];
  return (
    <div class="columns three bottom bound">
      <Select
        {...between({ path }, form, (next) => fresh[next])}
        label={label}
        options={[
          ["value", t("fixed")],
          ["field", t("anotherField")],
          ["ref", t("reference")],
        ]}
      />
      {form === "value" && (
        <Input
          bare
          path={path}
          label={`${label} (${t("value")})`}
          notation={typeNotation(field)}
          placeholder={example ? `now, now+14d, ${example}` : t("noLimit")}
          offers={example ? NEAR_NOW : undefined}
        />
      )}
      {form === "ref" && <RefInput bare path={[...path, "ref"]} label={`${label} (${t("reference")})`} />}
      {form === "field" && (
        <>
          <Select
            bare
            needed
            path={[...path, "field"]}
            label={t("anotherField")}
            options={others.map(({ name }) => [asText(name), asText(name)])}
          />
          <Input
            bare
            path={[...path, "plus"]}
            label={t("plus")}
            notation={NUMBER}
            placeholder={`${t("plus")}: ${example ? "1d, 30m" : "1"}`}
          />
        </>
      )}
    </div>
  );
}
