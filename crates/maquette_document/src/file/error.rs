//! Why a file cannot be read or saved.

use std::{
    io,
    path::{Path, PathBuf},
};

use crate::{
    check::{Diagnostic, Problem},
    limits::Limit,
    text::ReadError,
};

/// A [`Fault`], with the file that has it.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", .path.display())]
pub struct FileError {
    /// The file, as the caller named it.
    pub path: PathBuf,
    /// What is wrong.
    pub fault: Fault,
}

/// What keeps a file from being read or saved. A file that was not saved is as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// There is no such file.
    #[error("there is no such file")]
    NotFound,
    /// The path names a folder, a device or a pipe.
    #[error("this is not a regular file")]
    NotAFile,
    /// The content cannot be opened.
    #[error(transparent)]
    Refused(ReadError),
    /// The file may not be written.
    #[error("the file is read-only, so it was not saved")]
    ReadOnly,
    /// The file is not as it was when it was read.
    #[error("the file has changed on disk since it was read, so it was not saved")]
    Changed,
    /// The file was there when it was read.
    #[error("the file has been moved or deleted since it was read, so it was not saved")]
    Removed,
    /// A new file would replace one that is there.
    #[error("a file of this name already exists")]
    Exists,
    /// Another process keeps the file's lock.
    #[error("another program is saving this file: try again")]
    Busy,
    /// Whatever else the system reports.
    #[error(transparent)]
    Io(io::Error),
}

impl Fault {
    /// This fault, in the file at `path`.
    pub fn at(self, path: &Path) -> FileError {
        FileError { path: path.to_owned(), fault: self }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::NotFound,
            _ => Self::Io(error),
        }
    }
}

impl From<Limit> for Fault {
    fn from(limit: Limit) -> Self {
        Self::Refused(limit.into())
    }
}

impl FileError {
    /// Whether there is no such file.
    pub fn is_not_found(&self) -> bool {
        matches!(self.fault, Fault::NotFound)
    }

    /// Whether a save found the file other than it expected: changed, removed, or there already.
    pub fn is_changed(&self) -> bool {
        matches!(self.fault, Fault::Changed | Fault::Removed | Fault::Exists)
    }

    /// The error with its code, and its line if it has one.
    pub fn to_diagnostic(&self) -> Diagnostic {
        match &self.fault {
            Fault::Refused(error) => Diagnostic::unreadable(&self.path, error.clone()),
            fault => Diagnostic::of_file(&self.path, Problem::Inaccessible { cause: fault.to_string() }),
        }
    }
}
