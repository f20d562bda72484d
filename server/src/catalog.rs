//! The flows that the server holds, read from their files at start-up.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use askback::flow::{self, Flow};
use askback::{Error, ErrorCode, limits};
use chrono_tz::Tz;

use crate::clock;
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
        Flow::from_json(&read_text(path)?).and_then(Self::new).map_err(|error| at(path, error))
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

/// Flows by id.
pub struct Catalog(BTreeMap<String, Served>);

impl Catalog {
    /// Loads every `.json` file of a folder. An error lists all the broken ones.
    pub fn read(folder: &Path) -> Result<Self, String> {
        let mut paths: Vec<PathBuf> = fs::read_dir(folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
            .map_err(|error| format!("--flows {}", at(folder, error)))?;
        paths.retain(|path| is_flow_file(path));
        paths.sort();

        let mut flows = BTreeMap::new();
        let mut files: BTreeMap<String, &Path> = BTreeMap::new();
        let mut errors = Vec::new();
        for path in &paths {
            match Served::read(path) {
                Ok(served) => {
                    let id = served.flow.id.clone();
                    if let Some(other) = files.insert(id.clone(), path) {
                        errors.push(at(path, format!("id: {id:?} is also the id of {}", other.display())));
                    }
                    flows.insert(id, served);
                }
                Err(error) => errors.push(error),
            }
        }
        if errors.is_empty() { Ok(Self(flows)) } else { Err(errors.join("\n")) }
    }

    pub fn get(&self, id: &str) -> Result<&Served, Refusal> {
        self.0.get(id).ok_or_else(|| Refusal::new(Code::UnknownFlow, "the server has no flow with this id"))
    }

    pub fn served(&self) -> impl Iterator<Item = &Served> {
        self.0.values()
    }

    pub fn flows(&self) -> impl Iterator<Item = &Flow> {
        self.0.values().map(|served| &*served.flow)
    }
}

/// Hidden files are editors' and archivers' own.
fn is_flow_file(path: &Path) -> bool {
    let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !hidden && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}
