//! What a flow is allowed to say, but its author is unlikely to have meant.

use super::conditions::{self, Tested};
use crate::{
    flow::{
        Binding, Field, FieldType, Flow, Format, Keyword, Pattern, Problem, ProblemKind as Kind, Questioner,
        Step, StepKind, Tool, ToolStep, UrlPart,
    },
    json::{self, Value},
};

impl Flow {
    /// What looks like a mistake, although the flow runs.
    pub fn warnings(&self) -> Vec<Problem> {
        let mut review = Warnings { flow: self, found: Vec::new() };
        for (index, tool) in self.tools.iter().enumerate() {
            review.check_url(tool, &format!("tools[{index}].url"));
        }
        self.translations().for_each(|flow| review.check_messages(flow));
        review.check_steps(self.top_steps());
        review.check_confirmation();
        review.found
    }
}

struct Warnings<'a> {
    flow: &'a Flow,
    found: Vec<Problem>,
}

impl Warnings<'_> {
    fn warn(&mut self, kind: Kind, path: &str, args: &[&str]) {
        self.found.push(*Problem::new(kind, path, args));
    }

    fn check_messages(&mut self, Flow { locale, messages, .. }: &Flow) {
        let mut missing = messages.keys();
        missing.retain(|key| !messages.is_replaced(key));
        if !locale.has_texts() && !missing.is_empty() {
            self.warn(Kind::UntranslatedMessages, "messages", &[locale.tag(), &missing.join(", ")]);
        }
    }

    fn check_confirmation(&mut self) {
        let flow = self.flow;
        let Some(confirmation) = flow
            .results
            .iter()
            .flat_map(|results| &results.email)
            .find_map(|email| email.confirmation.as_ref())
        else {
            return;
        };
        for (key, template) in [("subject", &confirmation.subject), ("text", &confirmation.text)] {
            let shown =
                template.bindings.iter().filter(|binding| binding.display).flat_map(Binding::references);
            for reference in shown {
                let field = flow.outline().field(reference.head());
                let is_text = |field: &Field| field.kind == FieldType::String && !field.has_enum();
                if field.is_some_and(|field| is_text(field) && field.format != Some(Format::Name)) {
                    let path = format!("results.email.confirmation.{key}");
                    self.warn(Kind::WithheldFromConfirmation, &path, &[reference.text()]);
                }
            }
        }
    }

    fn check_url(&mut self, tool: &Tool, path: &str) {
        for part in tool.url_parts() {
            let UrlPart::Text(text) = part else { continue };
            for (open, _) in text.match_indices('{').filter(|(open, _)| !text[..*open].ends_with('$')) {
                let name = text[open + 1..].split_once('}').map_or("", |(name, _)| name);
                if crate::template::is_variable(name) {
                    self.warn(Kind::ArgumentOutsidePath, path, &[&format!("{{{name}}}")]);
                }
            }
        }
    }

    fn check_steps(&mut self, steps: &[Step]) {
        for step in steps {
            for tested in conditions::of_step(self.flow, step) {
                self.check_condition(&tested);
            }
            match &step.kind {
                StepKind::Questioner(questioner) => self.check_fields(questioner, &step.path),
                StepKind::Tool(call) => self.check_call(call, &step.path),
                _ => {}
            }
            arms(step).for_each(|inner| self.check_steps(inner));
        }
        if let Some(next) = steps.iter().skip_while(|step| !always_ends(step)).nth(1) {
            self.warn(Kind::Unreachable, &next.path, &[]);
        }
    }

    fn check_fields(&mut self, questioner: &Questioner, step: &str) {
        for (index, field) in questioner.fields.iter().enumerate() {
            let path = format!("{step}.fields[{index}]");
            let longest = field.pattern.as_ref().and_then(Pattern::longest);
            if let Some(longest) = longest.filter(|&longest| field.max_length == Some(longest as u32)) {
                self.warn(Kind::SlowPattern, &format!("{path}.pattern"), &[&longest.to_string()]);
            }
        }
    }

    fn check_call(&mut self, call: &ToolStep, step: &str) {
        let tool = self.flow.tools.iter().find(|tool| tool.name == call.tool);
        for part in tool.map(Tool::url_parts).unwrap_or_default() {
            if let UrlPart::Argument(name) = part
                && !call.inputs.iter().any(|input| input.name == name)
            {
                self.warn(Kind::MissingUrlArgument, &format!("{step}.inputs"), &[name]);
            }
        }
    }

    /// Warns of each operand that no value of the tested field can match.
    fn check_condition(&mut self, Tested { test, name, field, path }: &Tested<'_>) {
        let mut status = Field::default();
        status.kind = FieldType::Integer;
        let is_status = name.strip_suffix(".STATUS").is_some_and(|step| self.flow.questioner(step).is_some());
        let Some(field) = field.or(is_status.then_some(&status)) else { return };
        let (is_exact, choices) = (!test.is_ordering(), field.choices());
        for operand in test.operands().iter().filter(|operand| !operand.is_null()) {
            let shown = &operand.to_string();
            let is_choice = |item: &Value| choices.iter().any(|choice| json::same(&choice.value, item));
            if field.multiple && !operand.is_array() {
                self.warn(Kind::NeverAList, path, &[shown, name]);
            } else if !field.multiple && !can_compare(field.kind, operand, is_exact) {
                self.warn(Kind::NeverOfType, path, &[shown, name, field.kind.word()]);
            } else if is_exact
                && !field.kind.is_moment()
                && !choices.is_empty()
                && !json::items(operand).iter().all(is_choice)
            {
                let values: Vec<String> =
                    choices.iter().take(20).map(|choice| choice.value.to_string()).collect();
                self.warn(Kind::NeverAChoice, path, &[shown, name, &values.join(", ")]);
            }
        }
    }
}

/// Whether a value of this type can be equal to `operand` or, unless `is_exact`, in an order with it.
fn can_compare(kind: FieldType, operand: &Value, is_exact: bool) -> bool {
    match kind {
        _ if kind.is_moment() => operand.as_str().is_some_and(|text| kind.compares_in_time(text)),
        _ if is_exact => kind.cast(operand).is_some_and(|value| json::same(&value, operand)),
        FieldType::Boolean => false,
        FieldType::Integer | FieldType::Number => operand.is_number(),
        _ => operand.is_string(),
    }
}

fn arms(step: &Step) -> impl Iterator<Item = &[Step]> {
    (0..).map_while(|arm| step.arm(arm))
}

/// Whether the flow is over after this step, whichever way it goes.
fn always_ends(step: &Step) -> bool {
    match step.kind {
        StepKind::End { .. } => true,
        StepKind::Branch(_) => arms(step).all(|steps| steps.iter().any(always_ends)),
        _ => false,
    }
}
