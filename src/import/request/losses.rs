//! Which of an importer's notes a request can live with.

use super::{BARE, refused};
use crate::Result;
use crate::import::draft::Notes;
use crate::import::{Phrase, Remark};

/// What a note means for a request.
#[derive(PartialEq)]
enum Loss {
    /// Nothing, or nothing that the content's own checks do not make up for.
    None,
    /// A rule that only the schema's own validator could check.
    Rule,
    /// A property cannot be asked for.
    Property,
}

/// Refuses the request at the first note that tells of a loss. `is_bare` says that the schema is no object.
pub fn refuse_any(notes: Notes, is_bare: bool, has_validator: bool) -> Result<()> {
    for (place, note) in notes {
        let Phrase::Remark { remark, args, message } = &note else { continue };
        let first = args.first().map(Phrase::message).unwrap_or_default();
        let cause = match remark {
            Remark::LeftOut | Remark::RequiredLeftOut | Remark::Refused => {
                format!("it cannot be asked for: {first}")
            }
            Remark::Untyped if has_validator => {
                "it cannot be asked for: it has no type that JSON can hold".to_owned()
            }
            Remark::AlternativesLeftOut => {
                "it cannot be asked for: its alternatives have no property whose \"const\" tells them apart"
                    .to_owned()
            }
            Remark::MoreNotes | Remark::OtherPropertiesLeftOut => {
                "the schema is too large to ask for".to_owned()
            }
            _ => match loss(*remark, &first) {
                Loss::None => continue,
                Loss::Rule if has_validator => continue,
                Loss::Rule | Loss::Property => format!("it has a rule that askback cannot check: {message}"),
            },
        };
        let path =
            place.strip_prefix(BARE).filter(|_| is_bare).map_or(&*place, |rest| rest.trim_start_matches('.'));
        return Err(refused(path, &cause));
    }
    Ok(())
}

/// `subject` is the keyword or the field's key that the note is about.
fn loss(remark: Remark, subject: &str) -> Loss {
    match (remark, subject) {
        (Remark::Unchecked, "multipleOf") | (Remark::KeyRefused, "description" | "question") => Loss::None,
        (Remark::KeyRefused, "pattern" | "minLength" | "maxLength")
        | (Remark::Unchecked | Remark::NotANumber, _)
        | (Remark::AlternativesUnchecked | Remark::ConditionUnchecked | Remark::RequirementUnchecked, _) => {
            Loss::Rule
        }
        (Remark::KeyRefused, _) => Loss::Property,
        _ => Loss::None,
    }
}
