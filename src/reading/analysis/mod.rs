//! All that the reader found in a reply. It is made once and never changed, and `decide` works from it alone.

mod address;
mod candidates;
mod fallback;
mod missed_name;
mod offered;
mod open_text;
mod slip;

pub(super) use self::{
    candidates::{Candidate, Standing},
    fallback::Fallback,
};
use super::{
    Command, FieldId, Hint, Objection, Reason, Veto,
    clauses::{self, Clauses},
    items, mentions, names,
    placing::Placing,
    reply::Reply,
    text::{Span, Word},
    veto::Fired,
};
use crate::{
    flow::Format,
    json::{self, Value},
    language::fold::fold,
};

/// All that the reader found in a reply.
#[derive(Debug, Default)]
pub struct Analysis {
    /// What it does, if that is certain for the reply as a whole, whatever its single words would mean.
    pub(super) whole: Option<Vec<Command>>,
    /// What it does with no model, if it may be something other than the sentence that is asked for.
    pub(super) instead_of_text: Option<Vec<Command>>,
    /// At most one for each field.
    pub(super) candidates: Vec<Candidate>,
    /// What it does besides giving values, and with which words.
    pub(super) acts: Vec<(Command, Span)>,
    pub(super) clauses: Vec<Span>,
    /// In the order of the stages. The words that are left over are those of [`Veto::UnknownWords`].
    pub(super) vetoes: Vec<Fired>,
    /// What text fields would be given if nobody could read any more of the reply.
    pub(super) fallbacks: Vec<Fallback>,
    /// Whether it may hold the value of a free-text field in focus.
    awaits_free_text: bool,
    /// The words that no value or request accounts for, folded.
    unread: Vec<String>,
    /// The fields that it gives a value to or names.
    concerns: Vec<FieldId>,
    /// Whether it introduces the name that is all that the step still lacks, and bears on no other field.
    pub(super) completes_with_name: bool,
    /// Whether it is all grammar and politeness.
    is_slight: bool,
    objections: Vec<Objection>,
    hints: Vec<Hint>,
}

impl Analysis {
    /// The analysis of a reply that is one value or one request.
    pub(super) fn of_whole(reply: &Reply<'_>) -> Option<Self> {
        let exact = || mentions::whole_reply(reply).map(|(field, value)| Command::Set(field, value));
        let value = offered::answer(reply).or_else(exact).map(|command| vec![command]);
        value.or_else(|| clauses::whole_request(reply)).map(Self::doing)
    }

    fn doing(commands: Vec<Command>) -> Self {
        let concerns = commands.iter().filter_map(Command::changes).collect();
        Self { whole: Some(commands), concerns, ..Self::default() }
    }

    pub(super) fn of(reply: &Reply<'_>) -> Self {
        if let Some(command) = items::request(reply) {
            return Self::doing(vec![command]);
        }
        let analysis = Self::of_words(reply);
        let Some(focus) = reply.focus().filter(|_| reply.awaits_sentence()) else {
            return analysis.finished(reply);
        };
        let is_address = focus.field.format == Some(Format::Address);
        match open_text::instead(reply, focus, &analysis) {
            // No model reads a verbatim text, so nothing more could be learned.
            instead if focus.field.verbatim => {
                Self::doing(instead.unwrap_or_else(|| vec![Command::Set(focus.id, reply.text.into())]))
            }
            Some(commands) if matches!(commands[..], [Command::AskWhich(_)]) => Self::doing(commands),
            None if let Some(span) = address::certain(reply, focus).filter(|_| is_address) => {
                Self::doing(vec![Command::Set(focus.id, reply.written(span).into())])
            }
            instead_of_text => Self { instead_of_text, ..analysis }.finished(reply),
        }
    }

    fn of_words(reply: &Reply<'_>) -> Self {
        let placing = Placing::of(reply);
        let clauses = Clauses::of(&placing);
        let (mut candidates, conflicts) =
            candidates::combine(reply, &[placing.values.as_slice(), &clauses.values].concat());
        let slip = slip::find(reply, &candidates, &clauses.leftovers);
        let mut vetoes = [clauses.vetoes, conflicts].concat();
        if let Some(candidate) = slip {
            vetoes.retain(|fired| fired.veto != Veto::UnknownWords || !candidate.overlaps(fired.span));
            let doubted = candidate.spans.first().filter(|_| !slip::is_pointed_at(reply, &candidate));
            vetoes.extend(doubted.map(|span| Veto::Slip.at(*span).on(candidate.field)));
            candidates.push(candidate);
        }
        if candidates.is_empty()
            && let Some(candidate) = missed_name::find(reply)
        {
            vetoes.push(Veto::UnsureName.at(reply.whole()).on(candidate.field));
            candidates.push(candidate);
        }
        if reply.names.may_have_more && vetoes.is_empty() && !reply.names.found.is_empty() {
            vetoes.push(Veto::MayBeFreeText.at(reply.whole()));
        }
        vetoes.retain(|fired| !super::ablation::is_off("Veto", fired.veto));
        let is_named = |target: &&super::reply::Target<'_>| {
            candidates.iter().any(|candidate| candidate.field == target.id)
                || (target.field.sensitive
                    && reply.whole().places().any(|at| target.profile.is_named_by(&reply.words, at)))
        };
        let concerns = reply.targets.iter().filter(is_named).map(|target| target.id).collect();
        let is_slight = reply.words.iter().all(Word::is_slight);
        Self {
            candidates,
            acts: clauses.acts,
            clauses: clauses.spans,
            vetoes,
            concerns,
            is_slight,
            ..Self::default()
        }
    }

    /// With all that is needed only if a veto has fired.
    fn finished(self, reply: &Reply<'_>) -> Self {
        if self.vetoes.is_empty() {
            return self;
        }
        let fallbacks = fallback::find(reply, &self);
        let analysis = Self { fallbacks, ..self };
        Self {
            unread: analysis.unread_spans().map(|span| fold(reply.written(span))).collect(),
            completes_with_name: names::is_all_that_is_wanted(reply),
            awaits_free_text: reply.awaits_free_text(),
            objections: objections(reply, &analysis.vetoes),
            hints: mentions::hints(reply),
            ..analysis
        }
    }

    /// The fields that the reply gives a value to, and the sensitive ones that it names.
    pub fn fields(&self) -> impl Iterator<Item = FieldId> {
        self.concerns.iter().copied()
    }

    /// Why the reply is not settled, if it is not.
    pub fn reason(&self) -> Option<Reason> {
        let first = self.vetoes.first().filter(|_| self.certain().is_none())?;
        Some(if self.awaits_free_text { Reason::FreeText } else { first.veto.kind() })
    }

    /// The vetoes that keep it from being settled.
    pub fn objections(&self) -> Vec<Objection> {
        let is_asked_back = |commands: Vec<Command>| matches!(commands.last(), Some(Command::AskBack(..)));
        if self.certain().is_none_or(is_asked_back) { self.objections.clone() } else { Vec::new() }
    }

    /// Whether it has words that are in none of the texts that were `taken` from it, and mean something.
    pub fn says_more_than(&self, taken: &[String]) -> bool {
        let taken: Vec<String> = taken.iter().map(|text| fold(text)).collect();
        self.unread.iter().any(|words| !taken.iter().any(|text| text.contains(words)))
    }

    /// Whether it only greets, or is mere grammar, and so bears on no value.
    pub fn says_nothing(&self) -> bool {
        match self.certain() {
            Some(commands) => matches!(commands[..], [] | [Command::SmallTalk]),
            None => self.is_slight,
        }
    }

    /// Whether the reader too finds this one value for the field.
    pub fn confirms(&self, field: FieldId, value: &Value) -> bool {
        let is_it =
            |candidate: &Candidate| matches!(&candidate.readings[..], [read] if json::same(read, value));
        self.candidates.iter().any(|candidate| candidate.field == field && is_it(candidate))
    }

    /// What was recognised, for a model.
    pub fn hints(&self) -> Vec<Hint> {
        self.hints.clone()
    }
}

/// An author needs no more than the first few, each with the start of its words.
fn objections(reply: &Reply<'_>, vetoes: &[Fired]) -> Vec<Objection> {
    const MOST: usize = 8;
    const LONGEST: usize = 80;
    let mut objections: Vec<Objection> = Vec::new();
    // The lean build has no inspector, and is spared the texts.
    let is_inspected = cfg!(any(feature = "jinja", not(target_arch = "wasm32")));
    for fired in vetoes.iter().filter(|_| is_inspected) {
        let opens_with_sign = fired.span.len() > 1 && reply.word(fired.span.start).is_punctuation();
        let text = reply.written(Span::new(fired.span.start + usize::from(opens_with_sign), fired.span.end));
        let objection = Objection {
            name: fired.veto.name(),
            reason: fired.veto.reason().to_owned(),
            text: text.chars().take(LONGEST).collect(),
        };
        if objections.len() == MOST {
            break;
        } else if !objections.contains(&objection) {
            objections.push(objection);
        }
    }
    objections
}
