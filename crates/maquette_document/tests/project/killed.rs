//! Killing a process while it saves.

use std::{
    env, fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use maquette_document::file::{self, Batch, Expect};

use crate::{folder_with, names};

/// Set in the process that is to be killed, to the folder that it saves in.
const FOLDER: &str = "MAQUETTE_TEST_SAVE_IN";
const FILES: [&str; 2] = ["a", "b"];

/// Long enough to take several writes, and of a length that tells its byte.
fn content(byte: u8) -> Vec<u8> {
    vec![byte; 70_000 + usize::from(byte)]
}

fn save_both(folder: &Path, byte: u8, as_batch: bool) {
    let (mut batch, content) = (Batch::new(), content(byte));
    for path in FILES.map(|name| folder.join(name)) {
        let in_halves = |out: &mut dyn Write| content.chunks(40_000).try_for_each(|half| out.write_all(half));
        match as_batch {
            true => batch.write(&content, &path, Expect::Anything).unwrap(),
            false => file::save_with(&path, Expect::Anything, in_halves).unwrap(),
        };
    }
    batch.commit().unwrap();
}

/// Kills `times` processes, and counts those that it caught with content staged.
fn kill_savers(seed: u64, times: usize) -> usize {
    let (folder, mut random) = (folder_with(&[]), fastrand::Rng::with_seed(seed));
    save_both(folder.path(), 0, false);
    let mut caught = 0;
    for _ in 0..times {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["killed::", "--test-threads=1"]).env(FOLDER, folder.path());
        let mut saver = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        saver.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        std::thread::sleep(Duration::from_micros(random.u64(..2000)));
        saver.kill().unwrap();
        saver.wait().unwrap();

        for bytes in FILES.map(|name| fs::read(folder.path().join(name)).unwrap()) {
            assert!(bytes == content(bytes[0]));
        }
        let count = names(folder.path()).len();
        assert!(count <= 2 * FILES.len(), "litter piles up");
        caught += usize::from(count > FILES.len());
    }
    save_both(folder.path(), 0, false);
    assert_eq!(names(folder.path()), FILES);
    caught
}

#[test]
fn a_thousand_kills_leave_whole_files_and_no_lasting_litter() {
    if let Some(folder) = env::var_os(FOLDER).map(PathBuf::from) {
        io::stderr().write_all(b".").unwrap();
        return (0..1000).for_each(|_| save_both(&folder, fastrand::u8(..), fastrand::bool()));
    }
    let killers: Vec<_> = (0..8).map(|seed| std::thread::spawn(move || kill_savers(seed, 125))).collect();
    let caught: usize = killers.into_iter().map(|killer| killer.join().unwrap()).sum();
    assert!(caught > 0, "no kill came during a save");
}
