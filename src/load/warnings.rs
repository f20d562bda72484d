//! What a flow is allowed to say, but its author is unlikely to have meant.

use crate::{
    flow::{
        Condition, Field, FieldType, Flow, Keyword, Operator, Pattern, Problem, ProblemKind as Kind,
        Questioner, Step, StepKind, Test, Tool, ToolStep, UrlPart, When,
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
        review.check_steps(self.top_steps());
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
            match &step.kind {
                StepKind::Questioner(questioner) => self.check_fields(questioner, &step.path),
                StepKind::Tool(call) => self.check_call(call, &step.path),
                StepKind::Branch(branch) => {
                    for (index, case) in branch.cases.iter().enumerate() {
                        self.check_condition(&case.when, &format!("{}.cases[{index}].when", step.path));
                    }
                }
                StepKind::Repeat(repeat) => {
                    if let Some(until) = &repeat.until {
                        self.check_condition(until, &format!("{}.until", step.path));
                    }
                }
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
            match &field.when {
                Some(When::Ref(condition)) => self.check_condition(condition, &format!("{path}.when")),
                Some(When::Field(name, test)) => {
                    if let Some(tested) = questioner.fields.iter().find(|other| other.name == *name) {
                        self.check_test(test, tested, name, &format!("{path}.when"));
                    }
                }
                _ => {}
            }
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

    fn check_condition(&mut self, condition: &Condition, path: &str) {
        let reference = condition.reference.text();
        let Some((step, name)) = reference.split_once('.') else { return };
        let Some(questioner) = self.flow.questioner(step) else { return };
        let mut status = Field::default();
        status.kind = FieldType::Integer;
        let field = questioner.fields.iter().find(|field| field.name == name);
        if let Some(field) = field.or((name == "STATUS").then_some(&status)) {
            self.check_test(&condition.test, field, reference, path);
        }
    }

    /// Warns of each operand that no value of `field`, which the flow calls `name` here, can match.
    fn check_test(&mut self, test: &Test, field: &Field, name: &str, path: &str) {
        let (operands, is_exact) = match test.op {
            Operator::Empty => return,
            Operator::In => (json::items(&test.value), true),
            op => (std::slice::from_ref(&test.value), matches!(op, Operator::Equal | Operator::Unequal)),
        };
        let (path, choices) = (&format!("{path}.value"), field.choices());
        for operand in operands.iter().filter(|operand| !operand.is_null()) {
            let shown = &operand.to_string();
            let is_choice = |item: &Value| choices.iter().any(|choice| json::same(&choice.value, item));
            if field.multiple && !operand.is_array() {
                self.warn(Kind::NeverAList, path, &[shown, name]);
            } else if !field.multiple && !can_compare(field.kind, operand, is_exact) {
                self.warn(Kind::NeverOfType, path, &[shown, name, field.kind.word()]);
            } else if is_exact && !choices.is_empty() && !json::items(operand).iter().all(is_choice) {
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
        _ if is_exact => {
            kind.cast(operand).is_some_and(|value| json::same(&value, operand) && !kind.is_half(&value))
        }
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
