//! Changing many files: all are staged before any is touched.

use std::{
    collections::BTreeSet,
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use super::{
    Expect, Fault, FileError, Stamp, open_regular,
    staged::{Staged, folder_of, settle, verify},
};
use crate::text::Document;

/// Changes to several files, made in the order given. Dropped before [`Batch::commit`], it changes no file.
///
/// Content waits beside its file, so write the files of a folder before renaming that folder. Write each file once.
#[derive(Debug, Default)]
#[must_use = "nothing changes until the batch is committed"]
pub struct Batch {
    changes: Vec<(PathBuf, Change)>,
}

#[derive(Debug)]
enum Change {
    Write(Staged),
    RenameTo(PathBuf),
    Remove(Expect),
}

impl Batch {
    /// A batch with no changes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether nothing was asked for.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// Stages a scene, and gives the stamp that its file will have.
    pub fn save(&mut self, document: &Document, path: &Path, expect: impl Into<Expect>) -> Result<Stamp, FileError> {
        self.stage(path, expect.into(), |out| document.write_to(out))
    }

    /// Stages bytes, and gives the stamp that their file will have.
    pub fn write(&mut self, bytes: &[u8], path: &Path, expect: impl Into<Expect>) -> Result<Stamp, FileError> {
        self.stage(path, expect.into(), |out| out.write_all(bytes))
    }

    /// Stages a copy of the file at `from`, of any size.
    pub fn copy(&mut self, from: &Path, to: &Path, expect: impl Into<Expect>) -> Result<Stamp, FileError> {
        let (file, len) = open_regular(from).map_err(|fault| fault.at(from))?;
        self.stage(to, expect.into(), |out| io::copy(&mut file.take(len), out).map(drop))
    }

    fn stage(
        &mut self,
        path: &Path,
        expect: Expect,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Stamp, FileError> {
        let mut staged = Staged::new(path, expect, write).map_err(|fault| fault.at(path))?;
        staged.release();
        let stamp = staged.stamp();
        self.changes.push((path.to_owned(), Change::Write(staged)));
        Ok(stamp)
    }

    /// Moves a file or a folder, making the folders above `to`. It replaces nothing.
    pub fn rename(&mut self, from: &Path, to: &Path) {
        self.changes.push((from.to_owned(), Change::RenameTo(to.to_owned())));
    }

    /// Deletes a file.
    pub fn remove(&mut self, path: &Path, expect: impl Into<Expect>) {
        self.changes.push((path.to_owned(), Change::Remove(expect.into())));
    }

    /// Adds the changes of another batch, as one staged on another thread.
    pub fn append(&mut self, other: Batch) {
        self.changes.extend(other.changes);
    }

    /// Checks that every change can be made, and then makes them.
    ///
    /// If the system fails after the check, the earlier changes stay made, and every file is whole.
    pub fn commit(self) -> Result<(), FileError> {
        self.changes.iter().try_for_each(|(path, change)| change.verify(path))?;
        let changed = self.changes.iter().map(|(path, change)| match change {
            Change::Write(staged) => staged.target(),
            Change::RenameTo(to) => to,
            Change::Remove(_) => path,
        });
        let folders: BTreeSet<_> = changed.map(folder_of).collect();
        let made = self.changes.into_iter().try_for_each(|(path, change)| change.make(&path));
        folders.iter().for_each(|folder| settle(folder));
        made
    }
}

impl Change {
    fn verify(&self, path: &Path) -> Result<(), FileError> {
        match self {
            Self::Write(staged) => staged.verify().map_err(|fault| fault.at(path)),
            Self::Remove(expect) => verify(path, *expect).map_err(|fault| fault.at(path)),
            Self::RenameTo(to) => {
                fs::symlink_metadata(path).map_err(|error| Fault::from(error).at(path))?;
                // Where letter case does not count, a new spelling of a name seems to be taken.
                let is_respelling = || {
                    let lower = |path: &Path| path.to_string_lossy().to_lowercase();
                    lower(path) == lower(to) && same_file::is_same_file(path, to).unwrap_or(false)
                };
                if fs::symlink_metadata(to).is_ok() && !is_respelling() { Err(Fault::Exists.at(to)) } else { Ok(()) }
            }
        }
    }

    fn make(self, path: &Path) -> Result<(), FileError> {
        let failed = |error: io::Error| Fault::from(error).at(path);
        match self {
            Self::Write(staged) => staged.commit().map(drop).map_err(|fault| fault.at(path)),
            Self::Remove(_) => self.verify(path).and_then(|()| fs::remove_file(path).map_err(failed)),
            Self::RenameTo(ref to) => {
                self.verify(path)?;
                to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::rename(path, to)).map_err(failed)
            }
        }
    }
}
