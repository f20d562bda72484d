//! Taking a file in, vouching for it, and erasing it.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use askback::flow::{FileRules, UploadedFile};
use askback::json::{Map, Value};
use axum::body::{Body, HttpBody};
use http_body_util::BodyExt;
use tokio::fs::File;
use tokio::io::{AsyncSeekExt, AsyncWriteExt};
use tokio::time::{Instant, timeout_at};

use super::content::{self, HEAD_BYTES};
use super::links::Links;
use super::storage::Storage;
use crate::chores::sweep_pause;
use crate::flags::duration;
use crate::guards::{Client, DailyShare, today, until_midnight};
use crate::refusal::{Code, Refusal};
use crate::secret;
use crate::store::{Location, Store, time};

/// What any upload adds to its client's share, so that tiny files cannot fill the store with rows.
const BYTES_PER_UPLOAD: u64 = 64 * 1024;
/// How long an upload may take in all, however steadily it trickles.
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(30 * 60);
const ERASED_AT_ONCE: u32 = 64;

#[derive(clap::Args)]
#[group(id = "uploads")]
pub struct Options {
    /// Where visitors' files are kept: a folder, or s3://BUCKET/PREFIX [default: beside the SQLite file]
    #[arg(long, value_name = "URL")]
    files: Option<String>,
    /// Most bytes of all the files that are kept
    #[arg(long, value_name = "N", default_value_t = 10_000_000_000)]
    max_file_bytes: u64,
    /// Most bytes that one client uploads in a UTC day
    #[arg(long, value_name = "N", default_value_t = 250_000_000)]
    client_file_bytes_per_day: u64,
    /// How long a file is kept that no result or run claims
    #[arg(long, value_name = "TIME", default_value = "1d", value_parser = duration)]
    unclaimed_file_retention: Duration,
}

impl Options {
    /// PostgreSQL has no default place: its replicas would each have a folder of their own.
    pub fn storage(&self, store: &Location) -> Result<Option<Storage>, String> {
        match (&self.files, store) {
            (Some(place), _) => Storage::at(place).map(Some),
            // If the store's folder is missing, opening the store will say so.
            (None, Location::Sqlite(file)) => Ok(Storage::at(&format!("{}-files", file.display())).ok()),
            (None, Location::Postgres(_)) => Ok(None),
        }
    }
}

pub struct Files {
    pub links: Links,
    storage: Option<Storage>,
    store: Store,
    share: DailyShare,
    max_bytes: u64,
    retention: Duration,
}

impl Files {
    pub fn new(options: &Options, storage: Option<Storage>, store: Store, links: Links) -> Self {
        Self {
            links,
            storage,
            store,
            share: DailyShare::new("--client-file-bytes-per-day", options.client_file_bytes_per_day),
            max_bytes: options.max_file_bytes,
            retention: options.unclaimed_file_retention,
        }
    }

    pub fn storage(&self) -> Result<&Storage, Refusal> {
        self.storage
            .as_ref()
            .ok_or_else(|| Refusal::new(Code::NotFound, "this server keeps no files; see --files"))
    }

    /// Keeps the file in a request's body. `client` is the visitor whose share it uses, and `patience` the longest
    /// pause in the body.
    pub async fn receive(
        &self,
        (flow_id, rules): (&str, &FileRules),
        name: &str,
        body: &mut Body,
        (client, patience): (Option<Client>, Duration),
    ) -> Result<UploadedFile, Refusal> {
        let (storage, name) = (self.storage()?, content::clean_name(name));
        // A slow visitor then holds a temporary file, and neither memory nor a place at the storage.
        let mut spool = File::from_std(tempfile::tempfile().map_err(unavailable)?);
        let (mut head, mut size, deadline) = (Vec::<u8>::new(), 0_u64, Instant::now() + UPLOAD_TIMEOUT);
        self.charge(client, BYTES_PER_UPLOAD)?;
        loop {
            if size.saturating_add(body.size_hint().lower()) > rules.max_bytes.into() {
                return Err(Refusal::new(
                    Code::TooLarge,
                    format!("a file is at most {} bytes", rules.max_bytes),
                ));
            }
            let frame = timeout_at(deadline.min(Instant::now() + patience), body.frame()).await;
            let Some(frame) = frame.map_err(|_| broken_off())? else { break };
            let bytes = frame.map_err(|_| broken_off())?.into_data().unwrap_or_default();
            self.charge(client, bytes.len() as u64)?;
            size += bytes.len() as u64;
            head.extend(bytes.iter().take(HEAD_BYTES - head.len()));
            spool.write_all(&bytes).await.map_err(unavailable)?;
        }
        let media_type = content::media_type(&head, &name);
        if size == 0 || !rules.accepts(media_type) {
            let found = if size == 0 { "empty" } else { media_type };
            return Err(Refusal::new(
                Code::UnsupportedType,
                format!("the field takes no file that is {found}"),
            ));
        }
        let file = UploadedFile { id: secret::random(), name, media_type: media_type.to_owned(), size };
        if self.store.add_file(flow_id, &file).await? > self.max_bytes {
            self.store.forget_file(&file.id).await?;
            tracing::warn!("a file was refused, since the files that are kept have reached --max-file-bytes");
            let hour = Duration::from_secs(60 * 60);
            return Err(Refusal::retry(Code::StoreUnavailable, "there is no room for more files", hour));
        }
        let stored = async {
            spool.flush().await?;
            spool.rewind().await?;
            storage.write(&file.id, spool).await
        };
        stored.await.map_err(unavailable)?;
        Ok(file)
    }

    fn charge(&self, client: Option<Client>, bytes: u64) -> Result<(), Refusal> {
        let Some(client) = client else { return Ok(()) };
        if self.share.is_spent(client, today()) {
            let message = "this client has uploaded as much as it may today";
            return Err(Refusal::retry(Code::RateLimited, message, until_midnight()));
        }
        self.share.add(client, today(), bytes);
        Ok(())
    }

    /// A file of this flow, while it is kept.
    pub async fn find(&self, flow_id: &str, id: &str) -> Result<Option<UploadedFile>, Refusal> {
        if [flow_id, id].iter().any(|text| text.contains('\0')) {
            return Ok(None);
        }
        Ok(self.store.file(flow_id, id, time::ago(self.retention)).await?)
    }

    /// Whether a file is kept, with just the name, the type and the size that a visitor's value gives it.
    pub async fn has(&self, flow_id: &str, file: &UploadedFile) -> Result<bool, Refusal> {
        Ok(self.find(flow_id, &file.id).await?.as_ref() == Some(file))
    }

    /// Empties the id of each file in `values` that is not kept as they describe it. The core then asks for it again.
    pub async fn disown_unknown(&self, flow_id: &str, values: &mut Map) -> Result<(), Refusal> {
        let mut open: Vec<&mut Value> = values.values_mut().collect();
        while let Some(value) = open.pop() {
            if let Some(file) = UploadedFile::of(value).filter(UploadedFile::has_id) {
                if !self.has(flow_id, &file).await? {
                    value["id"] = "".into();
                }
                continue;
            }
            match value {
                Value::Array(items) => open.extend(items),
                Value::Object(entries) => open.extend(entries.values_mut()),
                _ => {}
            }
        }
        Ok(())
    }

    /// Gives files to their conversation. Call it before that is stored, and again afterwards if it is new.
    pub async fn assign(
        &self,
        flow_id: &str,
        conversation_id: &str,
        files: &[UploadedFile],
    ) -> sqlx::Result<()> {
        for file in files {
            self.store.assign_file(flow_id, &file.id, conversation_id).await?;
        }
        Ok(())
    }

    /// Erases the files that are no longer kept, at once and from then on.
    pub async fn expire(self: Arc<Self>) {
        let Some(storage) = &self.storage else { return };
        loop {
            if let Err(error) = self.sweep(storage).await {
                tracing::error!(%error, "cannot erase files");
            }
            tokio::time::sleep(sweep_pause(self.retention)).await;
        }
    }

    async fn sweep(&self, storage: &Storage) -> io::Result<()> {
        // A file that has just been found is about to be claimed, so its bytes stay a little longer.
        let stored_after = time::ago(self.retention + sweep_pause(self.retention));
        loop {
            let ids =
                self.store.files_to_erase(stored_after, ERASED_AT_ONCE).await.map_err(io::Error::other)?;
            for id in &ids {
                storage.erase(id).await?;
                self.store.forget_file(id).await.map_err(io::Error::other)?;
            }
            if ids.len() < ERASED_AT_ONCE as usize {
                return Ok(());
            }
        }
    }
}

fn broken_off() -> Refusal {
    Refusal::retry(Code::RequestTimeout, "the file did not arrive whole", Duration::from_secs(1))
}

pub fn unavailable(error: io::Error) -> Refusal {
    tracing::error!(%error, "the storage of files failed");
    Refusal::retry(Code::StoreUnavailable, "the storage of files is out of reach", Duration::from_secs(2))
}
