//! The flows that the server holds now. `publishing` keeps the catalog up to date.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, PoisonError, RwLock};

use askback::flow::{self, Flow};
use askback::{Error, ErrorCode, limits};
use chrono_tz::Tz;

use crate::clock;
use crate::guards::Origins;
use crate::refusal::{Code, Refusal};

/// A flow that this host can run: the core has no table of time zones, so its zone is checked here.
#[derive(Clone)]
pub struct Served {
    pub flow: Arc<Flow>,
    pub zone: Option<Tz>,
}

impl Served {
    pub fn new(flow: Flow) -> askback::Result<Self> {
        let zone = flow.time_zone.as_deref().map(clock::zone).transpose().map_err(|message| Error {
            path: Some("timeZone".into()),
            ..Error::new(ErrorCode::InvalidFlow, message)
        })?;
        Ok(Self { flow: Arc::new(flow), zone })
    }

    /// Loads a flow file. An error starts with the file's name.
    pub fn read(path: &Path) -> Result<Self, String> {
        Self::parse(&read_text(path)?).map_err(|error| at(path, error))
    }

    /// A flow with a tool or an agent is closed to browsers, unless it is `public`.
    pub fn is_open_to_browsers(&self) -> bool {
        self.flow.public || !self.flow.runs_on_server()
    }

    pub fn parse(text: &str) -> askback::Result<Self> {
        Flow::from_json(text).and_then(Self::new)
    }
}

/// Reads a text file in UTF-8 or UTF-16. An error starts with the file's name.
pub fn read_text(path: &Path) -> Result<String, String> {
    // The largest file to import. Nothing past it is read, so a device or a huge file cannot fill the memory.
    const MOST: u64 = 32 * limits::FLOW_BYTES as u64;
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(MOST + 1).read_to_end(&mut bytes))
        .map_err(|error| at(path, error))?;
    if bytes.len() as u64 > MOST {
        return Err(at(path, "it is too large: a flow is at most 1 MiB, and any other file 32 MiB"));
    }
    flow::decode(&bytes).map_err(|error| at(path, error))
}

fn at(path: &Path, error: impl std::fmt::Display) -> String {
    format!("{}: {error}", path.display())
}

/// The latest version of a flow, and how the server came by it.
pub struct Entry {
    pub served: Served,
    /// The flow as it was written.
    pub text: String,
    /// The sites that its `origins` name.
    pub origins: Origins,
    /// When it was published. A flow from `--flows` has no such time.
    pub published_at: Option<i64>,
    pub status: Status,
}

#[derive(Clone, PartialEq)]
pub enum Status {
    Live,
    /// It was withdrawn, or its file was removed. Its results are still delivered.
    Withdrawn,
    /// It is published, but this server's settings do not allow it, for this reason.
    Blocked(String),
}

impl Entry {
    pub fn new(served: Served, text: String, published_at: Option<i64>, status: Status) -> Self {
        Self { origins: Origins::of_flow(&served.flow), served, text, published_at, status }
    }

    pub fn id(&self) -> &str {
        &self.served.flow.id
    }

    pub fn is_from_file(&self) -> bool {
        self.published_at.is_none()
    }
}

/// Flows by id.
#[derive(Default)]
pub struct Catalog(RwLock<BTreeMap<String, Arc<Entry>>>);

impl Catalog {
    /// A flow that is live.
    pub fn get(&self, id: &str) -> Result<Served, Refusal> {
        let live = self.entry(id).filter(|entry| entry.status == Status::Live);
        live.map(|entry| entry.served.clone()).ok_or_else(unknown_flow)
    }

    /// The last version of a flow, even if it is no longer live.
    pub fn known(&self, id: &str) -> Result<Served, Refusal> {
        self.entry(id).map(|entry| entry.served.clone()).ok_or_else(unknown_flow)
    }

    pub fn entry(&self, id: &str) -> Option<Arc<Entry>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(id).cloned()
    }

    /// The flows that have not been withdrawn, in the order of their ids.
    pub fn entries(&self) -> Vec<Arc<Entry>> {
        let entries = self.0.read().unwrap_or_else(PoisonError::into_inner);
        entries.values().filter(|entry| entry.status != Status::Withdrawn).cloned().collect()
    }

    pub fn set(&self, entry: Arc<Entry>) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(entry.id().to_owned(), entry);
    }
}

pub fn unknown_flow() -> Refusal {
    Refusal::new(Code::UnknownFlow, "the server has no flow with this id")
}
