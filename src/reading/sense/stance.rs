//! Yes, no and negation, clause by clause.

use super::{
    clause::{clause_end, has_only},
    negation::{find_negator, is_plain_negation, negates},
    subject::{Subject, owning_is_asked},
};
use crate::reading::{
    Reason,
    filling::Filled,
    found::Found,
    profile::echoes,
    reply::{Reply, Target},
    text::{
        Class::{self, *},
        Run, Word,
    },
};

/// What praise may stand among and still be a yes. "Find a good hotel" approves of nothing.
const APPROVING: &[Class] = &[Want, Good, Sure, Content, Errand, Request, No, Bad];

#[derive(Default)]
pub struct Stance {
    /// What the reply says to the question as a whole.
    pub verdict: Option<bool>,
    /// Whether its yes is an "I'm fine", which to an offer may be a no.
    pub may_decline: bool,
    /// Whether it has both a yes and a no.
    pub is_mixed: bool,
    /// Whether an earlier clause had a negation.
    after_negation: bool,
    after_values: bool,
}

/// What a clause comes to, besides its verdict.
enum Outcome<'a> {
    Nothing,
    /// Its one word is the verdict.
    Curt,
    /// It gives its subject a value.
    Fills(Subject<'a>, Found),
}

impl Stance {
    /// Weighs each clause, and fills the fields that are named with or without a negation.
    pub fn of(filled: &mut Filled<'_>) -> Result<Self, Reason> {
        let reply = filled.reply;
        let (mut stance, mut start, mut owes_value) = (Self::default(), 0, false);
        while start < filled.rest.len() {
            let end = clause_end(&filled.rest, start);
            let clause = filled.rest.part(start, end);
            // In "any day but Friday", it excludes.
            if clause.at(0).get(But) == Some(1)
                && start > 0
                && !filled.rest.before(start).is_any(&[Taken, Break, Polite, Yes, No, Good])
            {
                return Err(Reason::Negation);
            }
            owes_value |= clause.at(0).is(But);
            match stance.weigh(reply, clause)? {
                Outcome::Nothing => {}
                Outcome::Curt => filled.ignore(start, end),
                Outcome::Fills(subject, value) => {
                    let added = clause.find(&[Add]).unwrap_or(subject.at);
                    filled.take(start + added, start + added + 1);
                    filled.take(start + subject.at, start + subject.at + 1);
                    filled.put(subject.target, value)?;
                }
            }
            if filled.rest.part(start, end).has(&[Taken]) {
                (owes_value, stance.after_values) = (false, true);
            }
            start = end;
        }
        let refuses_summary =
            reply.is_confirming() && (stance.verdict == Some(false) || reply.has(&[Change]));
        if (owes_value && !refuses_summary) || (stance.is_mixed && !reply.is_confirming()) {
            return Err(Reason::Contradiction);
        }
        if stance.verdict.is_some() && !stance.after_values && reply.has(&[Query]) {
            Err(Reason::Doubt)
        } else {
            Ok(stance)
        }
    }

    fn weigh<'a>(&mut self, reply: &'a Reply<'a>, clause: &[Word]) -> Result<Outcome<'a>, Reason> {
        let subject = Subject::of(reply, clause)?;
        let negator = find_negator(clause, subject.as_ref())?;
        // At confirmation, a bare label asks for a change.
        let is_chosen = clause.has(&[With, Want, Add, Yes]);
        let is_revised =
            reply.is_confirming() && negator.is_none() && (!is_chosen || clause.has(&[Change, Bad]));
        let Some(subject) = subject.filter(|_| !is_revised) else {
            let Some(at) = negator else { return self.weigh_verdict(reply, clause) };
            if !clause.at(at).is(Not) || !is_plain_negation(reply, clause, 0, None) {
                return Err(Reason::Negation);
            }
            self.after_negation = true;
            return self.say(false);
        };
        let is_certain = match negator {
            Some(at) => negates(reply, clause, at, &subject),
            // "No breakfast and parking" may refuse both.
            None => (is_chosen || !self.after_negation) && subject.is_requested(reply, clause),
        };
        let value =
            if subject.target.is_boolean() { Found::Truth(negator.is_none()) } else { Found::Number(0.0) };
        if !is_certain || reply.has(&[Propose]) || !value.fits(subject.target) {
            return Err(Reason::Negation);
        }
        if clause.find(&[No]).is_some_and(|at| Some(at) != negator) {
            self.say(false)?;
        }
        self.after_negation |= negator.is_some();
        Ok(Outcome::Fills(subject, value))
    }

    /// Weighs a clause with no negation and no subject.
    fn weigh_verdict<'a>(&mut self, reply: &Reply<'_>, clause: &[Word]) -> Result<Outcome<'a>, Reason> {
        let refusal = clause.find(&[No, Bad]);
        if let Some(value) = clause.find(&[Taken]) {
            let Some(at) = refusal else {
                return if clause.part(0, value).has(&[Yes]) { self.say(true) } else { Ok(Outcome::Nothing) };
            };
            // "No make it Friday" corrects, but "no Friday" may exclude.
            let next = clause.at(at + 1);
            let leads_in = reply.is_confirming()
                || (next.is_any(&[Change, Want, Light]) && !next.is_any(&[Link, The, Article]));
            return if leads_in && !clause.has(&[Bad]) && !clause.part(value, clause.len()).has(&[No]) {
                self.say(false)
            } else {
                Err(Reason::Negation)
            };
        }
        let first = clause.skip(0, &[Polite, Break]);
        if let Some(verdict) =
            clause.at(first).get(Curt).filter(|_| clause.skip(first + 1, &[Polite]) == clause.len())
        {
            return self.say(verdict == 1).map(|_| Outcome::Curt);
        }
        if refusal.is_some() {
            self.say(false)?;
        }
        let agrees = clause.has(&[Yes]);
        let wants = self.verdict.is_none()
            && reply.focus().is_some_and(|focus| focus.is_boolean() && accepts_offer(reply, clause, focus));
        if agrees || wants || approves(reply, clause, refusal.is_some()) {
            self.may_decline = clause.has(&[Content]) && !agrees && self.verdict.is_none();
            return self.say(true);
        }
        Ok(Outcome::Nothing)
    }

    fn say<'a>(&mut self, verdict: bool) -> Result<Outcome<'a>, Reason> {
        // "Friday? No." takes the value back.
        if !verdict && self.after_values {
            return Err(Reason::Negation);
        }
        self.is_mixed |= self.verdict == Some(!verdict);
        self.verdict = Some(verdict);
        Ok(Outcome::Nothing)
    }
}

/// "That sounds great". Beside a refusal, "for sure" only stresses it.
fn approves(reply: &Reply<'_>, clause: &[Word], refuses: bool) -> bool {
    let Some(at) = clause.find(if refuses { &[Good, Content] } else { &[Good, Content, Sure] }) else {
        return false;
    };
    let is_in_place = |at| {
        if reply.is_confirming() { clause.at(at).is(Filler) } else { echoes(reply.question(), clause, at) }
    };
    !clause.at(at + 1).is_any(&[Noun, Seat]) && has_only(clause, 0, APPROVING, &is_in_place)
}

/// "I want it", "要", and "I have" where that is the question.
fn accepts_offer(reply: &Reply<'_>, clause: &[Word], focus: &Target<'_>) -> bool {
    let verbs: &[Class] = if owning_is_asked(reply, focus) { &[Want, Have] } else { &[Want] };
    clause.has(verbs) && has_only(clause, 0, verbs, &|_| false)
}
