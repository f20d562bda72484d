//! A questioner step, prepared for one run of it.

use std::sync::Arc;

use chrono::NaiveDateTime;

use crate::{
    Result,
    flow::{Field, Questioner},
    json::Map,
    language::Locale,
    reading::{Phase, Range, Reader, Reading, Situation},
    rules::Sheet,
};

/// The step's settings, its fields with their references resolved, and a reader for them. It is not
/// stored: a restored conversation prepares it again.
#[derive(Debug)]
pub(crate) struct Form {
    pub step: Arc<Questioner>,
    pub fields: Arc<[Field]>,
    reader: Reader,
}

/// What a reply is an answer to.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub phase: Phase,
    pub question: &'a str,
    pub asked: &'a [usize],
}

impl Form {
    pub fn new(step: &Arc<Questioner>, locale: &Locale, refs: &Map) -> Result<Self> {
        let fields = step.resolve(refs)?;
        Ok(Self { step: Arc::clone(step), reader: Reader::new(locale, Arc::clone(&fields)), fields })
    }

    pub fn sheet(&self, now: NaiveDateTime) -> Sheet<'_> {
        Sheet { fields: &self.fields, now }
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// The fields at these indexes.
    pub fn pick(&self, indexes: &[usize]) -> Vec<&Field> {
        indexes.iter().filter_map(|&index| self.fields.get(index)).collect()
    }

    pub(super) fn read(
        &self,
        reply: &str,
        context: Context<'_>,
        values: &Map,
        now: NaiveDateTime,
    ) -> Reading {
        let range = |field: &Field| {
            let (min, max) = field.bounds(values, Some(now));
            Range { min, max }
        };
        let ranges: Vec<Range> = self.fields.iter().map(range).collect();
        let Context { phase, question, asked } = context;
        self.reader.read(reply, &Situation { now, phase, question, values, asked, ranges: &ranges })
    }
}
