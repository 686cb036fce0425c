//! Reading files, and saving them all or nothing.
//!
//! Reading gives a [`Stamp`] of what was read. Saving takes it back, and refuses a file that has changed since.
//!
//! ```
//! use maquette_document::{Document, Layout, file::{self, Expect}};
//!
//! # let folder = tempfile::tempdir()?;
//! let path = folder.path().join("keep.scene.json");
//! file::save(&Document::new("Keep", Layout::Tree)?, &path, Expect::Absent)?;
//!
//! let (document, stamp) = file::open(&path)?;
//! std::fs::write(&path, "someone else's work")?;
//! assert!(file::save(&document, &path, stamp).is_err_and(|error| error.is_changed()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod error;
mod staged;

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
};

use xxhash_rust::xxh3::xxh3_128;

pub use batch::Batch;
pub use error::{Fault, FileError};
use staged::{Staged, folder_of, settle};

use crate::{
    limits::{Limit, MAX_FILE_BYTES},
    text::{Document, decode},
};

/// A hash of a file's bytes. Unlike a time, it tells every change and nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Stamp(u128);

impl Stamp {
    /// The stamp of a file that holds `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        Self(xxh3_128(bytes))
    }

    /// The stamp of the file as it is now; `None` if there is no such file.
    pub fn on_disk(path: &Path) -> Result<Option<Self>, FileError> {
        staged::stamp_of(path).map_err(|fault| fault.at(path))
    }
}

/// What a save must find at its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    /// No file.
    Absent,
    /// The file as it was when it was read.
    Unchanged(Stamp),
    /// Whatever is there may be replaced, unless it is read-only.
    Anything,
}

impl From<Stamp> for Expect {
    fn from(stamp: Stamp) -> Self {
        Self::Unchanged(stamp)
    }
}

impl From<Option<Stamp>> for Expect {
    fn from(stamp: Option<Stamp>) -> Self {
        stamp.map_or(Self::Absent, Self::Unchanged)
    }
}

/// Opens a regular file, and tells its length.
fn open_regular(path: &Path) -> Result<(File, u64), Fault> {
    // Opening a pipe would wait for its other end, so this is asked first.
    if !fs::metadata(path)?.is_file() {
        return Err(Fault::NotAFile);
    }
    let file = File::open(path)?;
    let len = file.metadata()?.len();
    Ok((file, len))
}

/// The bytes of a file. Folders, devices, pipes and files past the size limit are refused unread.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    let read = || -> Result<_, Fault> {
        let (file, len) = open_regular(path)?;
        if len > MAX_FILE_BYTES as u64 {
            return Err(Limit::FileSize.into());
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(len as usize).map_err(io::Error::from)?;
        // Some of the kernel's files claim to be regular and empty, and then never end.
        file.take(len).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|fault| fault.at(path))
}

/// Enough of a file's first bytes to tell its kind.
pub(crate) fn read_start(path: &Path) -> Result<Vec<u8>, Fault> {
    let (file, len) = open_regular(path)?;
    let mut bytes = Vec::new();
    file.take(len.min(64)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The text of a file in UTF-8, or in UTF-16 with a BOM. A UTF-8 BOM is kept: see [`without_bom`].
pub fn read_text(path: &Path) -> Result<(String, Stamp), FileError> {
    let bytes = read_bytes(path)?;
    let stamp = Stamp::of(&bytes);
    Ok((decode(bytes).map_err(|error| Fault::Refused(error).at(path))?, stamp))
}

/// As [`read_text`], for a file that need not exist.
pub fn read_text_if_any(path: &Path) -> Result<Option<(String, Stamp)>, FileError> {
    match read_text(path) {
        Err(error) if error.is_not_found() => Ok(None),
        other => other.map(Some),
    }
}

/// `text` without its byte order mark, for a parser that knows none.
pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// Reads a scene.
pub fn open(path: &Path) -> Result<(Document, Stamp), FileError> {
    let (text, stamp) = read_text(path)?;
    Ok((Document::from_string(text).map_err(|error| Fault::Refused(error).at(path))?, stamp))
}

/// Saves a scene with [`save_with`].
pub fn save(document: &Document, path: &Path, expect: impl Into<Expect>) -> Result<Stamp, FileError> {
    save_with(path, expect, |out| document.write_to(out))
}

/// Saves bytes with [`save_with`].
pub fn save_bytes(bytes: &[u8], path: &Path, expect: impl Into<Expect>) -> Result<Stamp, FileError> {
    save_with(path, expect, |out| out.write_all(bytes))
}

/// Saves what `write` writes, all or nothing, and gives the new file's stamp.
///
/// The bytes go to a hidden file beside `path`, which is synced and then renamed over it. Permissions and a symlink
/// are kept, and missing folders are made. That hidden file is also a lock: saves of one path take turns, and what a
/// killed process left is cleared by the next, or after an hour by any save in its folder.
pub fn save_with(
    path: &Path,
    expect: impl Into<Expect>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<Stamp, FileError> {
    let staged = Staged::new(path, expect.into(), write).map_err(|fault| fault.at(path))?;
    let folder = folder_of(staged.target());
    let stamp = staged.commit().map_err(|fault| fault.at(path))?;
    settle(&folder);
    Ok(stamp)
}
