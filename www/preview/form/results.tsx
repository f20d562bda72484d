// biome-ignore-all lint/suspicious/noTemplateCurlyInString: ${NAME} is how a flow names a variable.
import { at, flow, set } from "../document/editing.js";
import { asList, asObject, asText, type Json, type Path, withValue } from "../document/json.js";
import { listOf, NEEDED_TEXT, type Notation, TEXT } from "../document/notation.js";
import { stepsOf } from "../document/steps.js";
import { server } from "../server/standing.js";
import { t } from "../words/index.js";
import { Input, Present, Toggle } from "./controls.js";
import { Section } from "./groups.js";

/** One address is a text, and several are a list. */
const ADDRESSES: Notation = {
  read(typed) {
    const addresses = [listOf(TEXT).read(typed) ?? []].flat();
    return addresses.length > 1 ? addresses : (addresses[0] ?? "");
  },
  show: listOf(TEXT).show,
};

/** A key of `results`. With none, `results` is just `true`. */
function setting(key: string) {
  const write = (value: Json | undefined) => {
    const results = asObject(withValue(at(["results"]), [key], value));
    set(["results"], Object.keys(results).length ? results : true);
  };
  return { path: ["results", key], write };
}

/** What the server does with a finished conversation. */
export function Results() {
  const [webhook, email] = [setting("webhook"), setting("email")];
  return (
    <Section title={t("results")}>
      <Present path={["results"]} label={t("keepResults")} hint={t("keepResultsHint")} fresh={true}>
        <Toggle {...setting("partial")} label={t("partial")} hint={t("partialHint")} />
        <Present {...webhook} label={t("webhook")} fresh={{ url: "https://example.org/askback" }}>
          <div class="columns">
            <Input code path={[...webhook.path, "url"]} label={t("webhookUrl")} notation={NEEDED_TEXT} />
            <Input code path={[...webhook.path, "secret"]} label={t("webhookSecret")} placeholder="${NAME}" />
          </div>
          <p class="hint">{t("webhookHint")}</p>
          <Toggle path={[...webhook.path, "includeSensitive"]} label={t("includeSensitive")} />
        </Present>
        <Present {...email} label={t("email")} fresh={{ to: "" }}>
          <Input
            path={[...email.path, "to"]}
            label={t("emailTo")}
            notation={ADDRESSES}
            placeholder="owner@example.org"
            hint={t(server.value ? "emailCommas" : "emailHint")}
          />
          {server.value?.hasMail === false && <p class="warning">{t("noMail")}</p>}
          <Input path={[...email.path, "subject"]} label={t("emailSubject")} hint={t("mailTemplateHint")} />
          <Toggle path={[...email.path, "includeSensitive"]} label={t("includeSensitive")} />
          <Confirmation path={[...email.path, "confirmation"]} />
        </Present>
      </Present>
    </Section>
  );
}

/** The refs of the fields that ask for an e-mail address. */
function addressRefs(): string[] {
  return stepsOf(flow.value).flatMap(({ id, step }) =>
    asList(step.fields)
      .map(asObject)
      .filter(({ format }) => format === "email")
      .map(({ name }) => `${id}.${asText(name)}`),
  );
}

function Confirmation({ path }: { path: Path }) {
  const addresses = addressRefs();
  const fresh = { to: { ref: addresses[0] ?? "" }, subject: "", text: "" };
  return (
    <Present path={path} label={t("confirmationMail")} hint={t("confirmationMailHint")} fresh={fresh}>
      <Input
        code
        path={[...path, "to", "ref"]}
        label={t("confirmationTo")}
        notation={NEEDED_TEXT}
        offers={addresses}
      />
      <Input path={[...path, "subject"]} label={t("confirmationSubject")} notation={NEEDED_TEXT} />
      <Input
        long
        path={[...path, "text"]}
        label={t("confirmationText")}
        notation={NEEDED_TEXT}
        hint={t("mailTemplateHint")}
      />
    </Present>
  );
}
