//! Where the bytes of files are: a folder, or an S3 bucket.

use std::fs::DirBuilder;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use futures_util::stream::BoxStream;
use object_store::aws::AmazonS3Builder;
use object_store::buffered::BufWriter;
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::{ObjectStore, ObjectStoreExt, RetryConfig};
use tokio::io::{AsyncRead, AsyncWriteExt};
use tokio::sync::Semaphore;

use crate::outbound;

/// The smallest part of an upload that S3 takes. A copy holds one in memory while it sends another.
const BUCKET_PART_BYTES: usize = 5 * 1024 * 1024;
const FOLDER_PART_BYTES: usize = 256 * 1024;
const COPIES_AT_ONCE: usize = 2;

pub struct Storage {
    objects: Arc<dyn ObjectStore>,
    prefix: Path,
    /// The folder, unless it is a bucket.
    pub folder: Option<PathBuf>,
    copies: Semaphore,
}

impl Storage {
    /// The value of `--files`: `s3://BUCKET/PREFIX`, or a folder. Nothing is made or called yet.
    pub fn at(place: &str) -> Result<Self, String> {
        let opened = match place.split_once("://") {
            Some(("s3", rest)) => Self::in_bucket(rest),
            Some(_) => return Err("--files must be a folder or s3://BUCKET/PREFIX".into()),
            None => Self::in_folder(place),
        };
        opened.map_err(|error| format!("--files {place}: {error}"))
    }

    fn in_folder(folder: &str) -> io::Result<Self> {
        let folder = std::path::absolute(folder)?;
        // An object's path may hold no "..".
        let parent = folder.parent().unwrap_or(&folder).canonicalize()?;
        let folder = parent.join(folder.file_name().unwrap_or_default());
        let prefix = Path::from_absolute_path(&folder).map_err(io::Error::other)?;
        Ok(Self::new(LocalFileSystem::new().with_fsync(true), prefix, Some(folder)))
    }

    fn in_bucket(place: &str) -> io::Result<Self> {
        let (bucket, prefix) = place.split_once('/').unwrap_or((place, ""));
        outbound::choose_cryptography();
        // A visitor waits for an upload, and can try again.
        let retries =
            RetryConfig { max_retries: 2, retry_timeout: Duration::from_secs(10), ..RetryConfig::default() };
        let bucket = AmazonS3Builder::from_env().with_bucket_name(bucket).with_retry(retries).build()?;
        Ok(Self::new(bucket, Path::parse(prefix).map_err(io::Error::other)?, None))
    }

    fn new(objects: impl ObjectStore, prefix: Path, folder: Option<PathBuf>) -> Self {
        Self { objects: Arc::new(objects), prefix, folder, copies: Semaphore::new(COPIES_AT_ONCE) }
    }

    pub async fn write(&self, id: &str, mut bytes: impl AsyncRead + Unpin) -> io::Result<()> {
        let _copy = self.copies.acquire().await;
        if let Some(folder) = &self.folder {
            let mut builder = DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder.recursive(true).create(folder)?;
        }
        let part_bytes = if self.folder.is_some() { FOLDER_PART_BYTES } else { BUCKET_PART_BYTES };
        let mut writer =
            BufWriter::with_capacity(self.objects.clone(), self.path(id), part_bytes).with_max_concurrency(1);
        if let Err(error) = tokio::io::copy(&mut bytes, &mut writer).await {
            let _ = writer.abort().await;
            return Err(error);
        }
        writer.shutdown().await
    }

    pub async fn read(&self, id: &str) -> io::Result<BoxStream<'static, object_store::Result<Bytes>>> {
        Ok(self.objects.get(&self.path(id)).await?.into_stream())
    }

    pub async fn erase(&self, id: &str) -> io::Result<()> {
        match self.objects.delete(&self.path(id)).await {
            Err(object_store::Error::NotFound { .. }) => Ok(()),
            erased => Ok(erased?),
        }
    }

    fn path(&self, id: &str) -> Path {
        self.prefix.parts().chain([id.into()]).collect()
    }
}
