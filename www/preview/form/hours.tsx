/** A date's opening hours, and the date that a time falls on. */

import { at, setCollection } from "../document/editing.js";
import { fieldsOf } from "../document/fields.js";
import { asList, asText, isObject, type Path } from "../document/json.js";
import { listOf, TEXT } from "../document/notation.js";
import { DAYS, rangesByDay, weeklyOf } from "../document/week.js";
import { language, t } from "../words/index.js";
import { between, Input, Present, RefInput, Select } from "./controls.js";
import { Place } from "./place.js";

const LIST = listOf(TEXT);

function dayName(day: number): string {
  // 1 January 2024 was a Monday.
  return new Date(2024, 0, 1 + day).toLocaleDateString(language.value, { weekday: "long" });
}

export function Hours({ field }: { field: Path }) {
  const path = [...field, "open"];
  const closed = [...path, "closed"];
  const closedForm = isObject(at(closed)) ? "ref" : "value";
  return (
    <Present path={path} label={t("openingHours")} fresh={{ weekly: { "mon-fri": ["09:00-17:00"] } }}>
      <Week path={[...path, "weekly"]} />
      <p class="hint">{t(at(["timeZone"]) ? "hoursHint" : "hoursNeedZone")}</p>
      <Input
        path={[...path, "every"]}
        label={t("every")}
        placeholder={t("anyMinute")}
        offers={["15m", "30m", "1h"]}
      />
      <div class="columns three bottom bound">
        <Select
          {...between({ path: closed }, closedForm, (form) => (form === "ref" ? { ref: "" } : undefined))}
          label={t("closedDays")}
          options={[
            ["value", t("list")],
            ["ref", t("reference")],
          ]}
        />
        {closedForm === "ref" ? (
          <RefInput bare path={[...closed, "ref"]} label={`${t("closedDays")} (${t("reference")})`} />
        ) : (
          <Input
            bare
            path={closed}
            label={`${t("closedDays")} (${t("list")})`}
            notation={LIST}
            placeholder="12-25, 2027-08-01/2027-08-21"
          />
        )}
      </div>
    </Present>
  );
}

function Week({ path }: { path: Path }) {
  const ranges = () => rangesByDay(at(path));
  return (
    <Place path={path} class="week">
      {DAYS.map((key, day) => (
        <Input
          key={key}
          path={[...path, key]}
          label={dayName(day)}
          notation={LIST}
          placeholder={t(at(path) ? "closedAllDay" : "openAllDay")}
          read={() => ranges()[day]}
          write={(typed) => setCollection(path, weeklyOf(ranges().with(day, asList(typed))), key)}
        />
      ))}
    </Place>
  );
}

export function FallsOn({ field }: { field: Path }) {
  const path = [...field, "on"];
  const dates = fieldsOf(at(field.slice(0, -2))).filter(({ type }) => type === "date");
  if (!dates.length && at(path) === undefined) return null;
  return (
    <Select
      path={path}
      label={t("fallsOn")}
      hint={t("fallsOnHint")}
      options={dates.map(({ name }) => [asText(name), asText(name)])}
      unset={t("noDay")}
    />
  );
}
