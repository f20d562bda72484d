//! Keeps the catalog in step with the store and the folder, and makes changes to the store.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use askback::flow::{Flow, StepKind};
use tokio::sync::Mutex;
use tokio::task::block_in_place;
use tokio::time::sleep;

use super::folder::{FlowFile, Folder};
use super::permissions::admit_edit;
use super::secrets::restore_secrets;
use super::variables::{AllowedVariables, unset_variables};
use crate::catalog::{Catalog, Entry, Served, Status, unknown_flow};
use crate::effects::Effects;
use crate::refusal::{Code, Refusal};
use crate::results::Results;
use crate::store::{NewVersion, Publication, Store, time};

/// How often the store and the folder are looked at.
const LOOK_EVERY: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    Owner,
    FlowKey,
}

/// What a change expects of the live flow, so that of two editors neither overwrites the other unawares.
pub enum Precondition {
    None,
    /// The flow has one of these versions. `*` stands for any.
    Version(Vec<String>),
    Absent,
}

impl Precondition {
    fn check(&self, live: Option<&Publication>) -> Result<(), Refusal> {
        let message = match (self, live) {
            (Self::Absent, Some(_)) => "a flow with this id is already published",
            (Self::Version(_), None) => "this flow has been withdrawn, or was never published",
            (Self::Version(expected), Some(live))
                if !expected.iter().any(|version| version == "*" || *version == live.version) =>
            {
                "another version of this flow has been published meanwhile"
            }
            _ => return Ok(()),
        };
        Err(Refusal::new(Code::EditConflict, message))
    }
}

/// A flow that has just been published.
pub struct Published {
    pub version: String,
    pub published_at: i64,
    /// What will not work, with this server's settings.
    pub warnings: Vec<String>,
}

pub struct Publisher {
    catalog: Arc<Catalog>,
    store: Store,
    effects: Arc<Effects>,
    results: Arc<Results>,
    pub variables: AllowedVariables,
    sources: Mutex<Sources>,
}

/// What has been read so far, by flow id.
#[derive(Default)]
struct Sources {
    files: BTreeMap<String, Arc<Entry>>,
    publications: BTreeMap<String, Publication>,
    /// The published flows that this release can read.
    published: BTreeMap<String, Arc<Entry>>,
    publication_count: i64,
}

impl Sources {
    fn live_publication(&self, id: &str) -> Option<&Publication> {
        self.publications.get(id).filter(|publication| !publication.is_withdrawn)
    }

    fn refuse_if_filed(&self, id: &str) -> Result<(), Refusal> {
        if self.files.contains_key(id) {
            return Err(Refusal::new(
                Code::FlowInFile,
                "this flow comes from a file in --flows; change it there",
            ));
        }
        Ok(())
    }
}

impl Publisher {
    pub fn new(
        catalog: Arc<Catalog>,
        store: Store,
        effects: Arc<Effects>,
        results: Arc<Results>,
        variables: AllowedVariables,
    ) -> Self {
        Self { catalog, store, effects, results, variables, sources: Mutex::default() }
    }

    /// Fills the catalog, and keeps it up to date from then on.
    pub async fn start(self: &Arc<Self>, folder: Option<Folder>) -> sqlx::Result<()> {
        if let Some(folder) = folder {
            self.set_files(folder.flows()).await?;
            tokio::spawn(self.clone().follow_folder(folder));
        }
        self.refresh().await?;
        tokio::spawn(self.clone().follow_store());
        Ok(())
    }

    /// Takes in what any replica has published or withdrawn.
    pub async fn refresh(&self) -> sqlx::Result<()> {
        // Outside the lock, so that requests do not queue behind a store that does not answer.
        let count = self.store.publication_count().await?;
        let mut sources = self.sources.lock().await;
        if count == sources.publication_count { Ok(()) } else { self.read_store(&mut sources).await }
    }

    pub async fn publish(
        &self,
        id: &str,
        text: &str,
        author: Author,
        precondition: &Precondition,
    ) -> Result<Published, Refusal> {
        let sent = block_in_place(|| Served::parse(text))?;
        if sent.flow.id != id {
            return Err(Refusal::new(Code::InvalidFlow, "must be the same as the id in the address").at("id"));
        }
        // The store refuses a write if another replica's came between, and the checks are then made again.
        loop {
            self.refresh().await?;
            let mut sources = self.sources.lock().await;
            sources.refuse_if_filed(id)?;
            precondition.check(sources.live_publication(id))?;
            let (served, text) = match author {
                Author::Owner => (sent.clone(), text.to_owned()),
                Author::FlowKey => {
                    let live = sources.live_publication(id).and(sources.published.get(id));
                    block_in_place(|| edit_by_flow_key(&live.ok_or_else(unknown_flow)?.served, &sent, text))?
                }
            };
            self.review(&served)?;
            let new = NewVersion {
                flow_id: id,
                version: served.flow.version(),
                source: &text,
                published_at: time::now(),
                published_by: if author == Author::Owner { "owner" } else { "key" },
            };
            if self.store.publish(&new, sources.publications.get(id)).await? {
                tracing::info!(flow = id, version = new.version, by = new.published_by, "published");
                self.read_store(&mut sources).await?;
                // They are about the server's settings, and may name its variables.
                let warnings = if author == Author::Owner { self.warnings(&served.flow) } else { Vec::new() };
                return Ok(Published {
                    version: new.version.to_owned(),
                    published_at: new.published_at,
                    warnings,
                });
            }
        }
    }

    pub async fn withdraw(&self, id: &str, precondition: &Precondition) -> Result<(), Refusal> {
        loop {
            self.refresh().await?;
            let mut sources = self.sources.lock().await;
            sources.refuse_if_filed(id)?;
            let live = sources.live_publication(id).ok_or_else(unknown_flow)?;
            precondition.check(Some(live))?;
            if self.store.withdraw(live).await? {
                tracing::info!(flow = id, "withdrawn");
                return Ok(self.read_store(&mut sources).await?);
            }
        }
    }

    /// Checks a published flow against the server's settings.
    fn review(&self, served: &Served) -> Result<(), Refusal> {
        self.variables.admit(&served.flow)?;
        self.effects
            .review(&served.flow)
            .map(drop)
            .map_err(|message| Refusal::new(Code::InvalidFlow, message))
    }

    /// What will not work until the server is set up for it.
    fn warnings(&self, flow: &Flow) -> Vec<String> {
        let mut warnings = unset_variables(flow);
        if !self.results.has_mail() && flow.results.as_ref().is_some_and(|results| results.email.is_some()) {
            warnings.push("results are kept but not mailed until ASKBACK_SMTP_URL is set".to_owned());
        }
        if !self.effects.has_model()
            && flow.steps().iter().any(|step| matches!(step.kind, StepKind::Agent(_)))
        {
            warnings
                .push("an agent step fails until ASKBACK_LLM_URL and ASKBACK_LLM_MODEL are set".to_owned());
        }
        warnings
    }

    async fn read_store(&self, sources: &mut Sources) -> sqlx::Result<()> {
        let publications = self.store.publications().await?;
        let count = publications.iter().map(|publication| publication.revision).sum();
        for publication in publications {
            let id = publication.flow_id.clone();
            if sources.publications.get(&id) == Some(&publication) {
                continue;
            }
            let text = self.store.flow(&id, &publication.version).await?.unwrap_or_default();
            match block_in_place(|| self.load(&publication, text)) {
                Ok(entry) => {
                    let entry = Arc::new(entry);
                    sources.published.insert(id.clone(), entry.clone());
                    if !sources.files.contains_key(&id) {
                        self.serve(entry);
                    } else if !publication.is_withdrawn {
                        tracing::warn!(
                            flow = id,
                            "a file in --flows is served in place of the published flow"
                        );
                    }
                }
                // A later release has published it, in the middle of an upgrade.
                Err(error) => tracing::error!(flow = id, %error, "cannot read a published flow"),
            }
            sources.publications.insert(id, publication);
        }
        sources.publication_count = count;
        Ok(())
    }

    fn load(&self, publication: &Publication, text: String) -> askback::Result<Entry> {
        let served = Served::parse(&text)?;
        let status = if publication.is_withdrawn {
            Status::Withdrawn
        } else if let Err(Refusal { message, .. }) = self.review(&served) {
            tracing::error!(flow = publication.flow_id, "a published flow is not served: {message}");
            Status::Blocked(message)
        } else {
            Status::Live
        };
        Ok(Entry::new(served, text, Some(publication.published_at), status))
    }

    fn serve(&self, entry: Arc<Entry>) {
        // First, so that no conversation can end before its result has somewhere to go.
        if entry.is_from_file() || self.variables.admit(&entry.served.flow).is_ok() {
            self.results.set_flow(&entry.served, &self.store);
        }
        self.catalog.set(entry);
    }

    async fn set_files(&self, files: BTreeMap<String, FlowFile>) -> sqlx::Result<()> {
        let mut sources = self.sources.lock().await;
        let removed = sources.files.values().filter(|entry| !files.contains_key(entry.id()));
        for old in removed.cloned().collect::<Vec<_>>() {
            let entry = match sources.live_publication(old.id()).and(sources.published.get(old.id())) {
                Some(published) => {
                    self.store.keep_flow(old.id(), published.served.flow.version(), &published.text).await?;
                    published.clone()
                }
                None => Arc::new(Entry::new(old.served.clone(), old.text.clone(), None, Status::Withdrawn)),
            };
            tracing::info!(flow = old.id(), "a flow's file was removed");
            sources.files.remove(old.id());
            self.serve(entry);
        }
        for (id, FlowFile { served, text }) in files {
            if sources.files.get(&id).is_some_and(|entry| entry.text == text) {
                continue;
            }
            self.store.keep_flow(&id, served.flow.version(), &text).await?;
            tracing::info!(flow = id, version = served.flow.version(), "read a flow's file");
            let entry = Arc::new(Entry::new(served, text, None, Status::Live));
            sources.files.insert(id, entry.clone());
            self.serve(entry);
        }
        Ok(())
    }

    async fn follow_store(self: Arc<Self>) {
        let mut trouble = Trouble::default();
        loop {
            sleep(LOOK_EVERY).await;
            trouble.note("cannot look for published flows", self.refresh().await);
        }
    }

    async fn follow_folder(self: Arc<Self>, mut folder: Folder) {
        let (mut folder_trouble, mut store_trouble) = (Trouble::default(), Trouble::default());
        let mut is_behind = false;
        loop {
            sleep(LOOK_EVERY).await;
            let looked =
                block_in_place(|| folder.look(&|served| self.effects.review(&served.flow).map(drop)));
            is_behind |= folder_trouble.note("cannot read the flows' folder", looked) == Some(true);
            if is_behind {
                let stored = self.set_files(folder.flows()).await;
                is_behind = store_trouble.note("cannot store a changed flow file", stored).is_none();
            }
        }
    }
}

/// The flow that a flow's key has sent, with the live one's secrets, if the key may make that change.
fn edit_by_flow_key(live: &Served, sent: &Served, text: &str) -> Result<(Served, String), Refusal> {
    let restored = restore_secrets(sent.flow.source(), live.flow.source());
    let text = if restored == *sent.flow.source() { text.to_owned() } else { format!("{restored:#}") };
    let edited = Served::parse(&text)?;
    admit_edit(&live.flow, &edited.flow)?;
    Ok((edited, text))
}

/// Logs a failure that lasts once, and not at each look.
#[derive(Default)]
struct Trouble {
    is_logged: bool,
}

impl Trouble {
    fn note<T>(&mut self, what: &str, result: Result<T, impl std::fmt::Display>) -> Option<T> {
        if let Err(error) = &result
            && !self.is_logged
        {
            tracing::error!(%error, "{what}");
        }
        self.is_logged = result.is_err();
        result.ok()
    }
}
