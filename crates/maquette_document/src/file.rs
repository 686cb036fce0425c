//! Reading files.

use std::{io, path::Path};

/// Why a file cannot be read.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct FileError(#[from] io::Error);

impl FileError {
    /// Whether there is no such file.
    pub fn is_not_found(&self) -> bool {
        self.0.kind() == io::ErrorKind::NotFound
    }
}

/// The bytes of a file.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    Ok(std::fs::read(path)?)
}
