//! From an analysis to commands.

use super::{
    Analysis, Check, Command, Veto,
    analysis::{Candidate, Standing},
    text::Span,
    veto::{Fired, Reach},
};

/// How far a candidate can be trusted, in a reply that has vetoes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trust {
    /// Something negates or replaces it.
    None,
    /// It is probably meant, so it is worth a question.
    Ask,
    Take,
}

impl Analysis {
    /// What the reply does, if all of it is accounted for. A request or a question that the flow answers
    /// accounts for its own words.
    pub fn certain(&self) -> Option<Vec<Command>> {
        if self.whole.is_some() {
            return self.whole.clone();
        }
        // A model could only guess the order of a date's digits.
        if self.vetoes.iter().any(|fired| fired.veto == Veto::DateOrder)
            && self.unread_spans().next().is_none()
        {
            return Some(self.asking_back()).filter(|commands| !commands.is_empty());
        }
        if self.vetoes.is_empty() {
            let acts = self.acts.iter().filter(|(command, _)| !matches!(command, Command::Question(_)));
            return Some(
                self.candidates
                    .iter()
                    .filter_map(take)
                    .chain(acts.map(|(command, _)| command.clone()))
                    .collect(),
            );
        }
        let answered = || {
            self.acts
                .iter()
                .filter(|(command, _)| matches!(command, Command::Question(Some(_)) | Command::Help))
        };
        let is_explained = |fired: &Fired| {
            matches!(fired.veto, Veto::UnclearChange | Veto::NoAnswer)
                || answered().any(|(_, span)| span.overlaps(fired.span))
        };
        let is_inside = |candidate: &&Candidate| answered().any(|(_, span)| candidate.overlaps(*span));
        // "Can we bring the dog on Friday?" may also answer the question.
        let may_answer = self
            .candidates
            .iter()
            .filter(is_inside)
            .any(|candidate| candidate.standing == Standing::Asked && candidate.is_tied);
        let values = self.candidates.iter().filter(|candidate| !is_inside(candidate)).filter_map(take);
        (answered().next().is_some() && !may_answer && self.vetoes.iter().all(is_explained))
            .then(|| values.chain(answered().map(|(command, _)| command.clone())).collect())
    }

    /// Whether a model could add nothing, although some words were not read: the reply introduces a name
    /// that is beyond doubt, and no field is left for the rest of it.
    pub fn leaves_nothing_for_model(&self) -> bool {
        let is_aside = |fired: &Fired| matches!(fired.veto, Veto::UnknownWords | Veto::NoField);
        self.completes_with_name && self.vetoes.iter().all(is_aside) && self.acts.is_empty()
    }

    /// What to ask back once a model has not settled it. If nothing else is in doubt, the other values come with it.
    pub fn asking_back(&self) -> Vec<Command> {
        let is_all = self.vetoes.iter().all(|fired| fired.veto.reach() == Reach::AsksBack);
        let is_open = |candidate: &&Candidate| {
            self.vetoes_on(candidate).any(|fired| fired.veto.reach() == Reach::AsksBack)
        };
        let Some(open) =
            self.candidates.iter().filter(is_open).find(|candidate| self.trust(candidate) == Trust::Ask)
        else {
            return self.asking_for_year().into_iter().collect();
        };
        let others =
            self.candidates.iter().filter(|candidate| is_all && self.trust(candidate) == Trust::Take);
        others.filter_map(take).chain([Command::AskBack(open.field, open.readings.clone())]).collect()
    }

    /// What may be made of the reply when there is no model.
    pub fn without_model(&self) -> Vec<Command> {
        if let Some(commands) = &self.instead_of_text {
            return commands.clone();
        }
        let is_typed = |span: Span| self.fallbacks.iter().any(|fallback| fallback.span.overlaps(span));
        let is_apart = |candidate: &&Candidate| !candidate.spans.iter().copied().any(is_typed);
        let with = |trust| {
            self.candidates.iter().filter(is_apart).filter(move |candidate| self.trust(candidate) == trust)
        };
        let mut commands: Vec<Command> = with(Trust::Take).filter_map(take).collect();
        commands.extend(
            self.fallbacks.iter().map(|fallback| Command::Set(fallback.field, fallback.text.as_str().into())),
        );
        let open = with(Trust::Ask).min_by_key(|candidate| candidate.standing != Standing::Asked);
        commands.extend(open.map(|candidate| Command::AskBack(candidate.field, candidate.readings.clone())));
        commands.extend(self.asking_for_year());
        for (command, span) in &self.acts {
            // "Could we do Friday?" is no question that needs an answer.
            let asks_more = self
                .vetoes
                .iter()
                .any(|fired| fired.veto == Veto::UnknownWords && fired.span.overlaps(*span));
            let gives_value = with(Trust::Take)
                .chain(open.filter(|_| !asks_more))
                .any(|candidate| candidate.overlaps(*span));
            let is_wanted = match command {
                Command::Question(None) => {
                    !gives_value && !commands.iter().any(|other| matches!(other, Command::Question(_)))
                }
                Command::Question(Some(_)) | Command::Help | Command::Check(_) => true,
                Command::Window(..) => open.is_none(),
                Command::Confirm => {
                    let note = Command::Check(Check::Note);
                    commands.extend((commands.is_empty() && self.only_adds_to_yes()).then_some(note));
                    false
                }
                _ => false,
            };
            if is_wanted && !is_typed(*span) && !commands.contains(command) {
                commands.push(command.clone());
            }
        }
        // "I'd like a table" asks for what the flow does anyway.
        let says_nothing = self.vetoes.iter().all(|fired| fired.veto == Veto::MayBeFreeText);
        commands.extend(commands.is_empty().then_some(if says_nothing {
            Command::SmallTalk
        } else {
            Command::NotUnderstood
        }));
        commands
    }

    fn asking_for_year(&self) -> Option<Command> {
        self.vetoes.iter().find(|fired| fired.veto == Veto::NoYear)?.field.map(Command::AskYear)
    }

    /// Whether a yes to the summary is followed by more than the reader knows, and is not itself in doubt.
    fn only_adds_to_yes(&self) -> bool {
        self.unread_spans().next().is_some() && self.unread_spans().all(|span| span.start > 0)
    }

    /// Whether [`Self::without_model`] takes all of the reply as one text.
    pub fn is_taken_as_typed(&self) -> bool {
        self.fallbacks.iter().any(|fallback| fallback.is_whole)
    }

    /// The words that a veto fired on, except those that are asked back or answered from the `faq`.
    pub(super) fn unread_spans(&self) -> impl Iterator<Item = Span> {
        let is_answered = |span: Span| {
            let answers = |command: &Command| matches!(command, Command::Question(Some(_)) | Command::Help);
            self.acts.iter().any(|(command, act)| answers(command) && act.overlaps(span))
        };
        let is_unread = move |fired: &&Fired| {
            fired.veto.reach() != Reach::AsksBack
                && !matches!(fired.veto, Veto::NoAnswer | Veto::UnclearChange | Veto::UnclearYes)
                && !is_answered(fired.span)
        };
        self.vetoes.iter().filter(is_unread).map(|fired| fired.span)
    }

    /// The vetoes about a candidate's field, or in one of its clauses.
    fn vetoes_on(&self, candidate: &Candidate) -> impl Iterator<Item = &Fired> {
        let clauses: Vec<Span> =
            self.clauses.iter().copied().filter(|clause| candidate.overlaps(*clause)).collect();
        let field = candidate.field;
        self.vetoes.iter().filter(move |fired| match fired.field {
            Some(other) if other == field => true,
            Some(_) if fired.veto.reach() == Reach::AsksBack => false,
            _ => {
                fired.veto.reach() == Reach::Reply || clauses.iter().any(|clause| clause.overlaps(fired.span))
            }
        })
    }

    fn trust(&self, candidate: &Candidate) -> Trust {
        let is_asked = candidate.standing == Standing::Asked;
        let if_asked = if is_asked { Trust::Ask } else { Trust::None };
        let trust = |fired: &Fired| match (fired.veto.reach(), fired.field == Some(candidate.field)) {
            (Reach::Reply | Reach::Clause, _) => Trust::None,
            (Reach::AsksBack, true) => Trust::Ask,
            // "Friday or Saturday, for four" leaves the four as it is.
            (Reach::AsksBack, false) if candidate.readings.len() > 1 => Trust::Ask,
            (Reach::AsksBack, false) => if_asked,
            (_, true) => Trust::None,
            (Reach::Hedges, _) => if_asked,
            // An answer that was given is changed only by a clause that is clear.
            (Reach::Loose, _) if candidate.standing == Standing::Changed => Trust::None,
            // What no field takes may be a part of the moment: "a week today".
            (Reach::Loose, _)
                if candidate.is_moment
                    && fired.veto == Veto::NoField
                    && candidate.overlaps(fired.span.widened()) =>
            {
                if_asked
            }
            (Reach::Loose, _) if candidate.is_tied => Trust::Take,
            (Reach::Loose, _) => if_asked,
        };
        let trust = self.vetoes_on(candidate).map(trust).min().unwrap_or(Trust::Take);
        if candidate.readings.is_empty() { Trust::None } else { trust }
    }
}

fn take(candidate: &Candidate) -> Option<Command> {
    match candidate.readings.as_slice() {
        _ if candidate.standing == Standing::Repeated => None,
        [value] if value.is_null() => Some(Command::Clear(candidate.field)),
        [value] => Some(Command::Set(candidate.field, value.clone())),
        _ => None,
    }
}
