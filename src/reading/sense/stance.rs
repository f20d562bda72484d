//! Yes, no and negation, clause by clause.

use super::clause::Clause;
use crate::{
    flow::FieldType,
    json::Value,
    reading::{
        Reason,
        filling::{Filled, Use, counts_by_name},
        profile::{MEASURES, echoes},
        reply::{Reply, Target},
        text::{
            Class::{self, *},
            Word,
        },
    },
};

/// What a negation may stand among and still be a plain no. Other verbs make it "I can't tell".
const NEGATABLE: &[Class] = &[Light, Want, Not, No, Without, With, Add, Good, Yes, Errand, Change];

#[derive(Default)]
pub struct Stance {
    /// What the reply says to the question as a whole.
    pub verdict: Option<bool>,
    /// Whether its yes is an "I'm fine", which to an offer may be a no.
    pub may_decline: bool,
    /// Whether it has both a yes and a no.
    pub mixed: bool,
    negated: bool,
    has_values: bool,
}

impl Stance {
    /// Weighs each clause, and fills the fields that are named with or without a negation.
    pub fn of<'a>(reply: &Reply<'a>, filled: &mut Filled<'a>) -> Result<Self, Reason> {
        let mut stance = Self::default();
        let mut awaits_value = false;
        for clause in Clause::all_of(reply, filled) {
            if let Some(at) = clause.find(&[But]) {
                // In "any day but Friday", it excludes.
                let before = reply.before(at);
                if at > 0
                    && filled.use_of(at - 1) == Use::Free
                    && !before.is_any(&[Break, Polite, Yes, No, Good, But])
                {
                    return Err(Reason::Negation);
                }
                awaits_value = true;
            }
            let count = filled.values.len();
            stance.weigh(reply, &clause, filled)?;
            let has_values = clause.values.is_some() || filled.values.len() > count;
            awaits_value &= !has_values;
            stance.has_values |= has_values;
        }
        let refuses_summary =
            reply.is_confirming() && (stance.verdict == Some(false) || reply.has(&[Change]));
        if (awaits_value && !refuses_summary) || (stance.mixed && !reply.is_confirming()) {
            return Err(Reason::Contradiction);
        }
        if stance.verdict.is_some() && reply.has(&[Query]) && !stance.has_values {
            Err(Reason::Doubt)
        } else {
            Ok(stance)
        }
    }

    fn weigh<'a>(
        &mut self,
        reply: &Reply<'a>,
        clause: &Clause,
        filled: &mut Filled<'a>,
    ) -> Result<(), Reason> {
        let subject = subject_of(reply, clause)?;
        let is_negator = |(at, word): &&(usize, Word)| {
            let beside_subject =
                subject.as_ref().is_some_and(|subject| *at > subject.at || *at + 1 == subject.at);
            word.get(Not) == Some(1) || word.is(Without) || (word.is(No) && beside_subject)
        };
        let mut negators = clause.words.iter().filter(is_negator);
        let negator = negators.next().map(|(at, _)| *at);
        let half_said =
            negator.is_none() && clause.words.iter().any(|(_, word)| word.is(Not) && !word.is(Curt));
        if negators.next().is_some() || half_said || (negator.is_some() && clause.has(&[Bad, Sure])) {
            return Err(Reason::Negation);
        }
        match (subject, negator) {
            (Some(subject), _) => self.fill_subject(reply, clause, &subject, negator, filled)?,
            (None, Some(at)) => {
                let has_value =
                    clause.values.is_some() || reply.word(at).is(Without) && !reply.word(at).is(Not);
                if has_value || clause.has(&[Change]) || !is_plain_negation(reply, clause, 0) {
                    return Err(Reason::Negation);
                }
                self.negated = true;
                return self.say(false);
            }
            (None, None) => return self.weigh_verdict(reply, clause, filled),
        }
        match clause.find(&[No]).filter(|at| Some(*at) != negator) {
            Some(_) => self.say(false),
            None => Ok(()),
        }
    }

    fn fill_subject<'a>(
        &mut self,
        reply: &Reply<'a>,
        clause: &Clause,
        subject: &Subject<'a>,
        negator: Option<usize>,
        filled: &mut Filled<'a>,
    ) -> Result<(), Reason> {
        let chosen = clause.has(&[With, Want, Add, Yes]);
        let certain = match negator {
            Some(at) => {
                let after_values = clause.values.map_or(0, |(_, last)| last + 1);
                let scope =
                    if reply.word(at).is_any(&[No, Without]) { at.min(subject.at) } else { after_values };
                let faults =
                    reply.is_confirming() && clause.has(&[Good, The, Change]) && !clause.has(&[Want]);
                after_values <= at.min(subject.at) && is_plain_negation(reply, clause, scope) && !faults
            }
            // At confirmation, a bare label asks for a change.
            None if reply.is_confirming() && (!chosen || clause.has(&[Change, Bad])) => {
                return self.weigh_verdict(reply, clause, filled);
            }
            // "No breakfast and parking" may refuse both, and "I have insurance" asks for none.
            None => {
                (chosen || !self.negated)
                    && !clause.has(&[Bad])
                    && (!clause.has(&[Have]) || owning_is_asked(reply, Some(&subject.target)))
            }
        };
        let value =
            if subject.target.profile.takes_number { Value::from(0) } else { negator.is_none().into() };
        if !certain || reply.has(&[Propose]) || !reply.fits(&subject.target, &value) {
            return Err(Reason::Negation);
        }
        self.negated |= negator.is_some();
        for (at, _) in clause.words.iter().filter(|(at, word)| word.is(Add) || *at == subject.at) {
            filled.mark(*at, at + 1, Use::Value);
        }
        filled.put(reply, subject.target, value)
    }

    /// Weighs a clause with no negation.
    fn weigh_verdict(
        &mut self,
        reply: &Reply<'_>,
        clause: &Clause,
        filled: &mut Filled<'_>,
    ) -> Result<(), Reason> {
        let refusal = clause.find(&[No, Bad]);
        if let Some((first, _)) = clause.values {
            return match refusal {
                // "No make it Friday" corrects, but "no Friday" may exclude.
                Some(at) => {
                    let next = reply.word(at + 1);
                    let leads_in = reply.is_confirming()
                        || (at + 1 < first
                            && next.is_any(&[Change, Want, Light])
                            && !next.is_any(&[Link, The, Article]));
                    if at > first || clause.has(&[Bad]) || !leads_in {
                        Err(Reason::Negation)
                    } else {
                        self.say(false)
                    }
                }
                None if clause.find(&[Yes]).is_some_and(|at| at < first) => self.say(true),
                None => Ok(()),
            };
        }
        let mut said = clause.words.iter().filter(|(_, word)| !word.is_any(&[Polite, Break]));
        if let (Some((at, word)), None) = (said.next(), said.next())
            && let Some(verdict) = word.get(Curt)
        {
            filled.mark(*at, at + 1, Use::Ignored);
            return self.say(verdict == 1);
        }
        if refusal.is_some() {
            self.say(false)?;
        }
        // "A good restaurant" approves of nothing.
        let praises = |(at, word): &(usize, Word)| {
            word.is_any(&[Good, Sure, Content]) && !reply.word(at + 1).is_any(&[Noun, Seat])
        };
        let is_plain = |at: usize, word: &Word| {
            word.is_any(&[Light, Want, Good, Sure, Content, Errand, Request, No, Bad, Now])
                || (reply.is_confirming() && word.is(Filler))
                || (!reply.is_confirming() && echoes(reply.question(), &reply.words, at))
        };
        let approves = clause.words.iter().any(praises) && clause.is_only(&is_plain);
        let wants = !reply.is_confirming()
            && refusal.is_none()
            && self.verdict.is_none()
            && reply.focus().is_some_and(|focus| focus.field.kind == FieldType::Boolean)
            && {
                let owns = clause.has(&[Have]) && owning_is_asked(reply, None);
                (clause.has(&[Want]) || owns)
                    && clause.is_only(&|_, word| word.is_any(&[Light, Want]) || (owns && word.is(Have)))
            };
        let agrees = clause.has(&[Yes]);
        if agrees || (approves && !(refusal.is_some() && clause.has(&[Sure]))) || wants {
            self.may_decline = clause.has(&[Content]) && !agrees && self.verdict.is_none();
            self.say(true)?;
        }
        Ok(())
    }

    fn say(&mut self, verdict: bool) -> Result<(), Reason> {
        // "Friday? No." takes the value back.
        if !verdict && self.has_values {
            return Err(Reason::Negation);
        }
        self.mixed |= self.verdict == Some(!verdict);
        self.verdict = Some(verdict);
        Ok(())
    }
}

/// A yes/no field that a clause names, or a count that it says there are none of.
struct Subject<'a> {
    target: Target<'a>,
    at: usize,
}

fn subject_of<'a>(reply: &Reply<'a>, clause: &Clause) -> Result<Option<Subject<'a>>, Reason> {
    let mut found = None;
    for target in &reply.targets {
        let at = if target.field.kind == FieldType::Boolean {
            mention(target, clause)
        } else {
            absence(reply, target, clause)
        };
        if let Some(at) = at {
            let inverted = target.profile.label.iter().any(|word| word.is_any(&[No, Not, Without]));
            if found.replace(Subject { target: *target, at }).is_some()
                || (inverted && !target.profile.takes_number)
            {
                return Err(Reason::Ambiguous);
            }
        }
    }
    Ok(found)
}

/// Where a clause has all of a label's telling words: those that no list has, or else all its nouns.
fn mention(target: &Target<'_>, clause: &Clause) -> Option<usize> {
    let label = &target.profile.label;
    let has_unknown = label.iter().any(Word::is_unknown);
    let tells = |word: &&Word| {
        if has_unknown {
            word.is_unknown()
        } else {
            !word.is_slight() && !word.is_any(&[Want, Have, With, Add, Query])
        }
    };
    let place =
        |named: &Word| clause.words.iter().find(|(_, word)| word.root == named.root).map(|(at, _)| *at);
    label.iter().filter(tells).try_for_each(|named| place(named).map(drop))?;
    label
        .iter()
        .filter(|word| {
            !word.is_slight() && !word.is_any(&[Want, Have, With, Add, Query, Filler, Good]) || tells(word)
        })
        .filter_map(place)
        .min()
}

/// "No children", "sans enfant", "没有孩子".
fn absence(reply: &Reply<'_>, target: &Target<'_>, clause: &Clause) -> Option<usize> {
    let mut at = target
        .profile
        .takes_number
        .then(|| clause.words.iter().rfind(|(_, word)| word.is_any(&[No, Not, Without])))??
        .0
        + 1;
    while reply.word(at).is_any(&[Of, Have, Want, With]) {
        at += 1;
    }
    let word = reply.word(at);
    let is_free = clause.words.iter().any(|(free, _)| *free == at);
    (is_free && counts_by_name(target, word) && !word.is_unit() && !reply.word(at + 1).is(Quantity))
        .then_some(at)
}

/// Whether the words from `scope` on leave a negation nothing else to be about.
fn is_plain_negation(reply: &Reply<'_>, clause: &Clause, scope: usize) -> bool {
    clause.is_only(&|at, word| {
        let labels = |target: &Target<'_>| {
            let in_play = reply.is_confirming()
                || target.field.kind == FieldType::Boolean
                || counts_by_name(target, word);
            in_play
                && (echoes(&target.profile.label, &reply.words, at)
                    || counts_by_name(target, word)
                    || word.mask(MEASURES) & target.profile.measures != 0)
        };
        let offered = reply.focus().is_some_and(|focus| focus.field.kind == FieldType::Boolean);
        let none_owned =
            word.is(Have) && reply.targets.iter().any(|target| absence(reply, target, clause).is_some());
        at < scope
            || word.is_any(NEGATABLE)
            || none_owned
            || reply.targets.iter().any(labels)
            || (offered && echoes(reply.question(), &reply.words, at))
    })
}

/// Whether the question is if the user has something, and not if they want it.
fn owning_is_asked(reply: &Reply<'_>, target: Option<&Target<'_>>) -> bool {
    let in_question = target.is_none_or(|target| target.asked)
        && reply.question_has(&[Have])
        && !reply.question_has(&[Want]);
    in_question || target.is_some_and(|target| target.profile.label.iter().any(|word| word.is(Have)))
}
