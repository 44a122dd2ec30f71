//! Finished props on disk.
//!
//! An entry is written whole under a name that is its key, and ends in a checksum. So a crash leaves no entry, a
//! damaged one is a miss, and processes need no locks. A cache that fails only costs time.

use super::Worker;
use crate::{Error, Prop, Request, Result, control, write_atomically};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, SystemTime};
use xxhash_rust::xxh3::xxh3_128;

const EXTENSION: &str = "propsmith-cache";
/// The folder is measured again, and cut down by this share of the limit, each time that much has been written.
const SLACK: u64 = 16;
/// A temporary file of this age was left by a crash.
const ABANDONED: Duration = Duration::from_secs(600);

/// A folder that keeps the props used most recently. Contexts and processes may share one.
#[derive(Debug)]
pub struct Cache {
    folder: PathBuf,
    limit: u64,
    /// How much more may be written before the folder must be measured.
    allowance: AtomicU64,
}

impl Cache {
    /// Creates the folder if need be. Entries take at most `limit` bytes; other files there are left alone.
    pub fn open(folder: impl Into<PathBuf>, limit: u64) -> Result<Self> {
        let folder = folder.into();
        // The host may change its working directory later.
        let created = std::fs::create_dir_all(&folder).and_then(|()| std::path::absolute(&folder));
        let folder = created.map_err(|cause| Error::Write { path: folder, cause: cause.into() })?;
        Ok(Self { folder, limit, allowance: 0.into() })
    }

    fn path(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{key:032x}.{EXTENSION}"))
    }

    fn fetch(&self, key: u128) -> Option<Prop> {
        let bytes = std::fs::read(self.path(key)).ok()?;
        let (body, checksum) = bytes.split_last_chunk()?;
        let prop = (u128::from_le_bytes(*checksum) == xxh3_128(body) ^ key).then(|| Prop::unpacked(body))??;
        let _ = std::fs::File::options()
            .write(true)
            .open(self.path(key))
            .and_then(|file| file.set_modified(SystemTime::now()));
        Some(prop)
    }

    fn store(&self, key: u128, prop: &Prop) {
        let mut bytes = prop.packed();
        bytes.extend((xxh3_128(&bytes) ^ key).to_le_bytes());
        let length = bytes.len() as u64;
        if length > self.limit {
            return;
        }
        if self.allowance.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(length)).is_err() {
            let room = length.max(self.limit / SLACK);
            self.evict_down_to(self.limit - room);
            self.allowance.store(room - length, Relaxed);
        }
        let _ = write_atomically(&self.path(key), &bytes);
    }

    fn evict_down_to(&self, size: u64) {
        let mut entries = std::collections::BinaryHeap::new();
        for file in std::fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let Ok((used, length)) = file.metadata().and_then(|about| Ok((about.modified()?, about.len()))) else {
                continue;
            };
            if file.path().extension().is_some_and(|extension| extension == EXTENSION) {
                entries.push((used, length, file.path()));
            } else if crate::export::is_partial(&file.file_name()) && used.elapsed().is_ok_and(|age| age > ABANDONED) {
                let _ = std::fs::remove_file(file.path());
            }
        }
        let mut kept = 0;
        while let Some((_, length, path)) = entries.pop() {
            kept += length;
            if kept > size {
                let _ = std::fs::remove_file(path);
            }
        }
    }
}

pub(super) async fn fetch_or_make(worker: &Worker, request: &Request) -> Result<Prop> {
    let Some(cache) = worker.engine.cache.get() else { return control::make(worker, request).await };
    let pack = worker.engine.pack_for(request)?;
    let key = || {
        let identity = (env!("CARGO_PKG_VERSION"), pack.id(), worker.engine.adapter(), request.fingerprint());
        xxh3_128(&postcard::to_allocvec(&identity).expect("every length is known"))
    };
    let before = key();
    if let Some(prop) = cache.fetch(before) {
        return Ok(prop);
    }
    let prop = control::make(worker, request).await?;
    // A prop that the GPU began and the CPU finished belongs to neither.
    if key() == before {
        cache.store(before, &prop);
    }
    Ok(prop)
}
