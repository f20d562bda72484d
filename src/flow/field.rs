//! A field: one value that a questioner collects, and its rules.

use std::sync::Arc;

use chrono::{NaiveDate, NaiveDateTime};

use super::{
    Bindings, Choice, FieldType, FileRules, Format, Hours, Pattern, Questioner, Reference, Scale,
    bound::{Bound, End},
    choice::{Choices, List},
    condition::When,
    keys::{self, Keys, Object},
    node::Node,
    problem::{ProblemKind as Kind, Result},
    scope::Scope,
    templates,
};
use crate::{
    json::{self, Map, Value},
    limits,
    moment::Moment,
    template::Template,
};

/// One value to collect.
#[derive(Debug, Clone, Default)]
pub struct Field {
    /// The key of the value in the output.
    pub name: String,
    /// What the visitor sees it called.
    pub label: String,
    /// What it means, for the model.
    pub description: Option<String>,
    /// Whether it is asked for. An optional field is filled only when it is mentioned.
    pub required: bool,
    /// The value if the step ends without one.
    pub default: Option<Value>,
    /// What the visitor is told about an invalid value, instead of the built-in reason.
    pub invalid_message: Option<String>,
    /// The type of the value.
    pub kind: FieldType,
    /// The choices.
    listed: Option<Choices>,
    /// Whether it is asked alone and only a listed choice is accepted, with no model.
    pub restricted: bool,
    /// Whether the value is a list of choices, or of files.
    pub multiple: bool,
    /// The lowest number or earliest moment.
    min: Option<Bound>,
    /// The highest number or latest moment.
    max: Option<Bound>,
    /// For a rating, how its points are offered.
    pub scale: Option<Scale>,
    /// The days and times that a date or a datetime takes.
    open: Option<Hours>,
    /// The date field that a time falls on.
    on: Option<Arc<Field>>,
    /// For the type `file`, which files it takes.
    pub file: Option<FileRules>,
    /// The fewest characters.
    pub min_length: Option<u32>,
    /// The most characters.
    pub max_length: Option<u32>,
    /// A regular expression for the whole value.
    pub pattern: Option<Pattern>,
    /// A well-known shape.
    pub format: Option<Format>,
    /// Which way an incomplete date is resolved.
    pub prefer: Prefer,
    /// Whether a date needs its year. By default, a date of birth does.
    pub require_year: Option<bool>,
    /// What free text keeps of a reply. By default, that follows from the field's own words.
    pub keep: Option<Keep>,
    /// How to ask for it, in Jinja over the step's `inputs`.
    pub question: Option<Template>,
    /// The answer to "why do you need that?".
    pub help: Option<String>,
    /// Whether it is asked alone, and the reply is its value, exactly.
    pub verbatim: bool,
    /// Whether the visitor may skip it.
    pub skippable: bool,
    /// Whether it is asked alone, kept from models, and masked.
    pub sensitive: bool,
    /// What must hold for it to be asked.
    pub(crate) when: Option<When>,
}

keywords! {
    /// Which "March 8", and which century, is meant.
    #[derive(Default)]
    pub enum Prefer {
        /// The next one; today counts.
        #[default]
        Future = "future",
        /// The last one; today counts.
        Past = "past",
    }
}

keywords! {
    /// What a free-text field keeps of a reply.
    pub enum Keep {
        /// The name of a person, a place or a thing, without the sentence around it.
        Name = "name",
        /// All of the sentence.
        Sentence = "sentence",
    }
}

impl Field {
    /// A required field that takes one of these choices, and nothing else.
    pub fn choosing(choices: Arc<[Choice]>) -> Self {
        Self {
            listed: Some(Choices::Listed(List { choices, notes: Arc::default() })),
            required: true,
            restricted: true,
            ..Self::default()
        }
    }

    /// The choices, which are none for a field with no `enum`.
    pub fn choices(&self) -> &[Choice] {
        match &self.listed {
            Some(Choices::Listed(list)) => &list.choices,
            _ => &[],
        }
    }

    /// What is shown beside the label of one of its choices, such as a price.
    pub fn note(&self, choice: &Choice) -> Option<&str> {
        let Some(Choices::Listed(list)) = &self.listed else { return None };
        list.notes.get(&json::text(&choice.value, ""))?.as_str()
    }

    /// Whether its `when` holds, given the step's values. A field with no value counts as `null`. A
    /// condition on a reference holds until the field is resolved.
    pub fn applies(&self, values: &Map) -> bool {
        match &self.when {
            Some(When::Field(name, test)) => test.holds(values.get(name).unwrap_or(&Value::Null)),
            Some(When::Settled(holds)) => *holds,
            Some(When::Ref(_)) | None => true,
        }
    }

    /// Whether a text has its `format` and matches its `pattern`, as far as it has those.
    pub(crate) fn fits_shape(&self, text: &str) -> bool {
        self.format.is_none_or(|format| format.matches(text))
            && self.pattern.as_ref().is_none_or(|pattern| pattern.matches(text))
    }

    /// The name of the field that its `when` tests.
    pub fn depends_on(&self) -> Option<&str> {
        if let Some(When::Field(name, _)) = &self.when { Some(name) } else { None }
    }

    /// Its question, and the templates over its rows.
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        let rows = if let Some(Choices::Ref(_, rows)) = &self.listed { Some(rows) } else { None };
        self.question.iter().chain(rows.into_iter().flat_map(|rows| rows.label.iter().chain(&rows.note)))
    }

    /// Whether it has an `enum`, even an empty one.
    pub fn has_enum(&self) -> bool {
        self.listed.is_some()
    }

    /// Whether it has a `pattern`, or a `format` by which its value can be told from other text.
    pub fn is_shaped(&self) -> bool {
        self.pattern.is_some()
            || self.format.is_some_and(|format| !matches!(format, Format::Name | Format::Address))
    }

    /// Whether any text could be its value, so that only a model can find it in a reply.
    pub fn is_free_text(&self) -> bool {
        self.kind == FieldType::String && !self.has_enum() && !self.is_shaped()
    }

    /// Its `min` and `max` as they stand, given the other fields' values and the time.
    pub fn bounds(&self, values: &Map, now: Option<NaiveDateTime>) -> (Option<Value>, Option<Value>) {
        let Some(date) = &self.on else {
            let value = |bound: &Option<Bound>, end| bound.as_ref()?.value(end, self.kind, values, now);
            return (value(&self.min, End::Min), value(&self.max, End::Max));
        };
        let value = |bound: Option<&Bound>, end| bound?.on_day(end, self.day_in(values), values, now);
        let dates_min = date.min.as_ref().filter(|bound| matches!(bound, Bound::Now(_)));
        let mins = [self.min.as_ref(), dates_min].into_iter().filter_map(|bound| value(bound, End::Min));
        (mins.max_by(|one, other| one.as_str().cmp(&other.as_str())), value(self.max.as_ref(), End::Max))
    }

    /// Its opening hours, or those of the date field that it is `on`.
    pub(crate) fn hours(&self) -> Option<&Hours> {
        self.on.as_deref().unwrap_or(self).open.as_ref()
    }

    /// Among a step's values, that of the date field that it is `on`.
    pub(crate) fn day_in(&self, values: &Map) -> Option<NaiveDate> {
        Moment::in_value(values.get(&self.on.as_ref()?.name)?)?.date
    }

    /// Ties a time to the date field that its `on` names, among the `fields` of its step.
    pub(super) fn link_to_day(&mut self, node: &Node<'_>, fields: &[Self]) -> Result<()> {
        let dates: Vec<&Self> =
            fields.iter().filter(|field| field.kind == FieldType::Date && !field.multiple).collect();
        let names: Vec<&str> = dates.iter().map(|field| &*field.name).collect();
        let place = keys::Field::view(node)
            .on()
            .optional(|on| on.among(Kind::UnknownDateField, on.text()?, &names))?;
        self.on = place.map(|place| Arc::new(dates[place].clone()));
        Ok(())
    }

    /// Whether its `min` or `max` depends on another field's value, or on the time.
    pub(crate) fn has_moving_bound(&self) -> bool {
        let moves = |bound: &Option<Bound>| matches!(bound, Some(Bound::Now(_) | Bound::Field { .. }));
        moves(&self.min) || moves(&self.max) || self.on.is_some()
    }

    /// The reference that gives its choices, until it is resolved.
    pub fn choices_ref(&self) -> Option<&Reference> {
        if let Some(Choices::Ref(reference, _)) = &self.listed { Some(reference) } else { None }
    }

    /// The references in its rules, until they are resolved.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        let bounds = [&self.min, &self.max].into_iter();
        let bounds = bounds
            .filter_map(|bound| if let Some(Bound::Ref(reference)) = bound { Some(reference) } else { None });
        let (tested, clock) = match &self.when {
            Some(When::Ref(condition)) => (Some(&condition.reference), condition.test.clock.as_ref()),
            Some(When::Field(_, test)) => (None, test.clock.as_ref()),
            _ => (None, None),
        };
        let closed_days = self.hours().and_then(|hours| hours.closed_ref.as_ref());
        bounds.chain(self.choices_ref()).chain(closed_days).chain(tested).chain(clock)
    }

    /// This field with the choices of another visit to its step, which are then not resolved again.
    pub(crate) fn with_choices_of(&self, resolved: &Self) -> Self {
        Self { listed: resolved.listed.clone(), ..self.clone() }
    }

    /// This field with its references replaced by their values in `refs`. A `null` bound is no bound.
    pub fn resolve(&self, refs: &Map) -> crate::Result<Self> {
        let found = |reference: &Reference| refs.get(reference.text()).unwrap_or(&Value::Null);
        let mut field = self.clone();
        if let Some(Choices::Ref(reference, rows)) = &self.listed {
            field.listed = Some(Choices::Listed(rows.list(found(reference), self.kind, reference.text())?));
        }
        field.open = self.open.as_ref().map(|hours| hours.resolve(found)).transpose()?;
        if let Some(date) = field.on.as_mut().map(Arc::make_mut) {
            date.open = date.open.as_ref().map(|hours| hours.resolve(found)).transpose()?;
        }
        let lookup = |reference: &Reference| found(reference).clone();
        match &mut field.when {
            Some(When::Ref(condition)) => field.when = Some(When::Settled(condition.holds(&lookup))),
            Some(When::Field(_, test)) => *test = test.with_clock_read(&lookup),
            _ => {}
        }
        for bound in [&mut field.min, &mut field.max] {
            let Some(Bound::Ref(reference)) = bound else { continue };
            *bound = match found(reference) {
                Value::Null => None,
                value => Some(Bound::parse_fixed(&Node::root(value, reference.text()), self.kind)?),
            };
        }
        Ok(field)
    }

    pub(super) fn parse(node: &Node<'_>, inputs: &Bindings, scope: &mut Scope<'_>) -> Result<Self> {
        let (keys, texts) = (keys::Field::read(node)?, scope.texts);
        let kind = keys.kind().keyword_or_default()?;
        let format = keys.format().optional(Node::keyword)?;
        let lengths = 0..=limits::REPLY_CHARS as u32;
        let file = FileRules::parse(&keys, kind)?;
        let mut field = Self {
            name: keys.name().name()?.to_owned(),
            label: texts.filled(&keys.label())?,
            description: texts.optional(&keys.description())?,
            question: templates::question(&keys.question(), inputs, texts)?,
            help: texts.optional(&keys.help())?.filter(|help| !help.trim().is_empty()),
            required: keys.required().flag(true)?,
            skippable: keys.skippable().flag(false)?,
            when: keys.when().optional(|node| When::parse(node, scope))?,
            default: keys.default().optional(|node| Ok(node.value().clone()))?,
            invalid_message: texts.optional(&keys.invalid_message())?,
            kind,
            listed: keys.choices().optional(|node| Choices::parse(node, kind, scope))?,
            restricted: keys.restricted().flag(false)?,
            multiple: keys.multiple().flag(false)?,
            min: keys.min().optional(|node| Bound::parse(node, kind, scope))?,
            max: keys.max().optional(|node| Bound::parse(node, kind, scope))?,
            scale: None,
            open: keys.open().optional(|node| Hours::parse(node, scope))?,
            on: None,
            file,
            min_length: keys.min_length().count(lengths.clone())?,
            max_length: keys.max_length().count(lengths)?,
            pattern: keys.pattern().optional(|node| {
                Pattern::new(node.text()?).map_err(|cause| node.refuse(Kind::InvalidPattern, &[&cause]))
            })?,
            format,
            prefer: keys.prefer().keyword_or_default()?,
            require_year: keys.require_year().optional(|node| node.flag(false))?,
            keep: keys.keep().optional(Node::keyword)?,
            verbatim: keys.verbatim().flag(false)?,
            sensitive: keys.sensitive().flag(format == Some(Format::Iban))?,
        };
        field.check_combination(&keys)?;
        field.scale = keys.scale().optional(|node| Scale::parse(node, &field, scope))?;
        // So that a visitor is told that the text is too long, and not that it is invalid.
        if let Some(longest) = field.pattern.as_ref().and_then(Pattern::longest) {
            field.max_length = Some(field.max_length.unwrap_or(u32::MAX).min(longest as u32));
        }
        Ok(field)
    }

    /// Refuses keys that do not go together.
    fn check_combination(&self, keys: &Keys<'_, keys::Field>) -> Result<()> {
        if Questioner::OUTPUTS.contains(&self.name.as_str()) {
            return Err(keys.name().refuse(Kind::OutputName, &[]));
        }
        for flag in [keys.restricted(), keys.multiple()] {
            if flag.flag(false)? && !self.has_enum() && self.file.is_none() {
                return Err(flag.refuse(Kind::NeedsEnum, &[]));
            }
        }
        for rule in [keys.min_length(), keys.max_length(), keys.pattern(), keys.format()] {
            if rule.is_given() && self.kind != FieldType::String {
                return Err(rule.refuse(Kind::OnlyForStrings, &[]));
            }
        }
        if self.verbatim && (self.kind != FieldType::String || self.has_enum()) {
            return Err(keys.verbatim().refuse(Kind::OnlyForFreeText, &[]));
        }
        if self.keep.is_some() && (!self.is_free_text() || self.verbatim) {
            return Err(keys.keep().refuse(Kind::OnlyForOpenText, &[]));
        }
        for key in [keys.require_year(), keys.open()] {
            if key.is_given() && !matches!(self.kind, FieldType::Date | FieldType::Datetime) {
                return Err(key.refuse(Kind::OnlyForDates, &[]));
            }
        }
        if keys.on().is_given() && self.kind != FieldType::Time {
            return Err(keys.on().refuse(Kind::OnlyForTimes, &[]));
        }
        if let (Some(min), Some(max)) = self.bounds(&Map::new(), None)
            && json::order(&min, &max).is_some_and(|order| order.is_gt())
        {
            return Err(keys.max().refuse(Kind::BelowMinimum, &["min"]));
        }
        if self.min_length.zip(self.max_length).is_some_and(|(min, max)| min > max) {
            return Err(keys.max_length().refuse(Kind::BelowMinimum, &["minLength"]));
        }
        Ok(())
    }

    /// Refuses a bound or a condition that names no fitting field of the step, and conditions in a circle.
    pub(super) fn check_links(&self, node: &Node<'_>, fields: &[Self]) -> Result<()> {
        let keys = keys::Field::view(node);
        let check = |link: Node<'_>, unknown: Kind, fits: &dyn Fn(&Self) -> bool| {
            let names: Vec<&str> =
                fields.iter().filter(|field| fits(field)).map(|field| &*field.name).collect();
            link.optional(|link| link.among(unknown, link.text()?, &names))
        };
        let family = |kind: FieldType| (kind.is_number(), kind.is_moment(), kind == FieldType::Time);
        for bound in &[keys.min(), keys.max()] {
            check(keys::FieldBound::view(bound).field(), Kind::UnknownComparableField, &|other| {
                other.name != self.name && family(other.kind) == family(self.kind) && !other.multiple
            })?;
        }
        let when = keys.when();
        let link = keys::When::view(&when).field();
        check(link, Kind::UnknownField, &|_| true)?;
        let tested = |field: &&Self| fields.iter().find(|other| field.depends_on() == Some(&other.name));
        if std::iter::successors(tested(&self), tested)
            .take(fields.len())
            .any(|field| field.name == self.name)
        {
            return Err(link.refuse(Kind::CircularConditions, &[]));
        }
        Ok(())
    }
}
