//! New content that waits beside its file, under a name that is also the file's lock.

use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, BufWriter, ErrorKind, Read, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use same_file::Handle;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::{Expect, Fault, Stamp, open_regular};

/// How long a save waits for another of the same file.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long staged content is left alone by saves of other files.
const LITTER_AGE: Duration = Duration::from_secs(3600);
/// How many symlinks in a row are followed.
const MAX_LINKS: usize = 40;

/// Synced content beside its target. Dropped before [`Staged::commit`], it leaves nothing.
#[derive(Debug)]
pub(super) struct Staged {
    target: PathBuf,
    temporary: PathBuf,
    expect: Expect,
    stamp: Stamp,
    /// The temporary file, while this process has its lock. Only then may it be renamed or removed.
    locked: Option<File>,
    is_released: bool,
    /// The folders that were made for it, innermost first.
    made: Vec<PathBuf>,
}

impl Staged {
    pub fn new(
        path: &Path,
        expect: Expect,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Self, Fault> {
        let target = follow_links(path)?;
        let (folder, name) = target.parent().zip(target.file_name()).ok_or(Fault::NotAFile)?;
        let old = writable(&target)?;
        let made = folder.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned).collect();
        match (&old, expect) {
            (None, Expect::Unchanged(_)) => return Err(Fault::Removed),
            (Some(_), Expect::Absent) => return Err(Fault::Exists),
            (None, _) => fs::create_dir_all(folder)?,
            (Some(_), _) => {}
        }
        let temporary = folder.join(temporary_name(xxh3_64(name.as_encoded_bytes())));
        step("create")?;
        let locked = Some(create_locked(&temporary)?);
        let mut staged = Self { target, temporary, expect, stamp: Stamp(0), locked, is_released: false, made };
        let file = staged.locked.as_ref().ok_or(Fault::Busy)?;
        if let Some(old) = old {
            step("permissions")?;
            keep_owner(file, &old);
            file.set_permissions(old.permissions())?;
        }
        step("write")?;
        let mut out = BufWriter::with_capacity(1 << 16, Hashing { out: file, hash: Xxh3::new() });
        write(&mut out)?;
        let stamp = out.into_inner().map_err(io::IntoInnerError::into_error)?.stamp();
        step("sync")?;
        file.sync_all()?;
        staged.stamp = stamp;
        Ok(staged)
    }

    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    pub fn target(&self) -> &Path {
        &self.target
    }

    /// Closes the temporary file, so that any number can wait. Another save may then take it for litter.
    pub fn release(&mut self) {
        self.is_released = self.locked.take().is_some();
    }

    fn reclaim(&mut self) -> Result<(), Fault> {
        if std::mem::take(&mut self.is_released) {
            let file = lock_existing(&self.temporary, Instant::now() + PATIENCE)?.ok_or(Fault::Changed)?;
            if hash(&file)? != self.stamp {
                return Err(Fault::Changed);
            }
            self.locked = Some(file);
        }
        Ok(())
    }

    /// Whether the target may be replaced now.
    pub fn verify(&self) -> Result<(), Fault> {
        verify(&self.target, self.expect)
    }

    pub fn commit(mut self) -> Result<Stamp, Fault> {
        self.reclaim()?;
        step("verify")?;
        self.verify()?;
        step("rename")?;
        fs::rename(&self.temporary, &self.target)?;
        self.locked = None;
        Ok(self.stamp)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if self.reclaim().is_ok() && self.locked.is_some() {
            // If this fails too, the next save clears it.
            let _ = fs::remove_file(&self.temporary).and_then(|()| self.made.iter().try_for_each(fs::remove_dir));
        }
    }
}

pub(super) fn verify(path: &Path, expect: Expect) -> Result<(), Fault> {
    match (writable(path)?, expect) {
        (Some(_), Expect::Absent) => Err(Fault::Exists),
        (None, Expect::Unchanged(_)) => Err(Fault::Removed),
        (Some(_), Expect::Unchanged(stamp)) if stamp_of(path)? != Some(stamp) => Err(Fault::Changed),
        _ => Ok(()),
    }
}

pub(super) fn stamp_of(path: &Path) -> Result<Option<Stamp>, Fault> {
    match open_regular(path) {
        Ok((file, len)) => Ok(Some(hash(file.take(len))?)),
        Err(Fault::NotFound) => Ok(None),
        Err(fault) => Err(fault),
    }
}

pub(super) fn folder_of(file: &Path) -> PathBuf {
    Path::new(".").join(file.parent().unwrap_or(file))
}

/// Makes the renames in `folder` last through a power cut, and clears what killed processes left there long ago.
///
/// The files are in place whatever comes of this, and not every system can sync a folder.
pub(super) fn settle(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    let is_litter = |entry: &fs::DirEntry| {
        let is_old = |it: fs::Metadata| {
            it.is_file() && it.modified().is_ok_and(|at| at.elapsed().is_ok_and(|age| age > LITTER_AGE))
        };
        entry.file_name().to_str().is_some_and(is_temporary_name) && entry.metadata().is_ok_and(is_old)
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_litter) {
        if let Ok(Some(_locked)) = lock_existing(&entry.path(), Instant::now()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// It holds a hash, because the file's own name may be as long as a name can be.
fn temporary_name(hash: u64) -> String {
    format!(".maquette-{hash:016x}.tmp")
}

fn is_temporary_name(name: &str) -> bool {
    let hash = name.strip_prefix(".maquette-").and_then(|rest| u64::from_str_radix(rest.get(..16)?, 16).ok());
    hash.is_some_and(|hash| temporary_name(hash) == name)
}

/// The metadata of the file at `path`, if there is one. Renaming would replace even a file that may not be written.
fn writable(path: &Path) -> Result<Option<fs::Metadata>, Fault> {
    let is_denied =
        || OpenOptions::new().append(true).open(path).is_err_and(|error| error.kind() == ErrorKind::PermissionDenied);
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => Err(Fault::NotAFile),
        Ok(metadata) if metadata.permissions().readonly() || is_denied() => Err(Fault::ReadOnly),
        Ok(metadata) => Ok(Some(metadata)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// The file that `path` leads to, which need not exist.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(link) = fs::read_link(&path) else { break };
        path.pop();
        path.push(link);
    }
    Ok(path)
}

/// Creates `path` and locks it, after waiting for whoever has it and clearing what they left.
fn create_locked(path: &Path) -> Result<File, Fault> {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        // Never opened for writing unless it is new: what lies there may be a link to any file.
        match File::create_new(path) {
            Ok(file) if lock(&file, path, deadline)? => return Ok(file),
            Ok(_) => {}
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error.into()),
            Err(_) if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) => fs::remove_file(path)?,
            Err(_) => {
                if let Some(_litter) = lock_existing(path, deadline)? {
                    fs::remove_file(path)?;
                }
            }
        }
    }
    Err(Fault::Busy)
}

/// Locks the file at `path`; `None` if it goes away first.
fn lock_existing(path: &Path, deadline: Instant) -> Result<Option<File>, Fault> {
    match File::open(path) {
        Ok(file) => Ok(lock(&file, path, deadline)?.then_some(file)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// Locks `file`, and tells whether it is still the one at `path`.
fn lock(file: &File, path: &Path, deadline: Instant) -> Result<bool, Fault> {
    loop {
        match file.try_lock() {
            Ok(()) => break,
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(2)),
            Err(TryLockError::WouldBlock) => return Err(Fault::Busy),
            Err(TryLockError::Error(error)) => return Err(error.into()),
        }
    }
    let own = Handle::from_file(file.try_clone()?)?;
    Ok(Handle::from_path(path).is_ok_and(|there| there == own))
}

/// Gives `file` the old one's group and owner, as far as this user may.
#[cfg(unix)]
fn keep_owner(file: &File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, None, Some(old.gid())).and_then(|()| fchown(file, Some(old.uid()), None));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}

fn hash(content: impl Read) -> io::Result<Stamp> {
    let mut hashing = Hashing { out: io::sink(), hash: Xxh3::new() };
    io::copy(&mut io::BufReader::with_capacity(1 << 16, content), &mut hashing)?;
    Ok(hashing.stamp())
}

struct Hashing<W> {
    out: W,
    hash: Xxh3,
}

impl<W> Hashing<W> {
    fn stamp(&self) -> Stamp {
        Stamp(self.hash.digest128())
    }
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.hash.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Marks a step of a save, which a test can make fail.
#[cfg(not(test))]
fn step(_: &str) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
use tests::step;

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::file::{Batch, save_bytes};

    thread_local! {
        /// The step to fail, and how many times it passes first.
        static FAILING: Cell<Option<(&'static str, usize)>> = const { Cell::new(None) };
    }

    pub(super) fn step(name: &str) -> io::Result<()> {
        match FAILING.get() {
            Some((failing, 0)) if failing == name => return Err(ErrorKind::StorageFull.into()),
            Some((failing, passes)) if failing == name => FAILING.set(Some((failing, passes - 1))),
            _ => {}
        }
        Ok(())
    }

    fn contents(folder: &Path) -> Vec<String> {
        let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
    }

    #[test]
    fn a_save_that_fails_at_any_step_leaves_the_old_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        fs::write(&path, "old").unwrap();
        for name in ["create", "permissions", "write", "sync", "verify", "rename"] {
            FAILING.set(Some((name, 0)));
            assert!(save_bytes(b"new", &path, Stamp::of(b"old")).is_err(), "{name}");
            assert_eq!(contents(folder.path()), ["old"], "{name}");
        }
        FAILING.set(None);
        assert_eq!(save_bytes(b"new", &path, Stamp::of(b"old")).unwrap(), Stamp::of(b"new"));
        assert_eq!(contents(folder.path()), ["new"]);
    }

    #[test]
    fn a_batch_that_fails_at_any_step_leaves_whole_files_and_no_litter() {
        for name in ["create", "permissions", "write", "sync", "verify", "rename"] {
            let folder = tempfile::tempdir().unwrap();
            let paths = ["a", "b", "c"].map(|name| folder.path().join(name));
            paths.iter().for_each(|path| fs::write(path, "old").unwrap());
            FAILING.set(Some((name, 1)));
            let mut batch = Batch::new();
            let staged = paths.iter().try_for_each(|path| batch.write(b"new", path, Stamp::of(b"old")).map(drop));
            assert!(staged.and_then(move |()| batch.commit()).is_err(), "{name}");
            let first = if matches!(name, "verify" | "rename") { "new" } else { "old" };
            assert_eq!(contents(folder.path()), [first, "old", "old"], "{name}");
        }
    }
}
