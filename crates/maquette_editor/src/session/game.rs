//! Running the project's play command, and keeping what it prints.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Read},
    process::{Child, Command, Stdio},
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use maquette_document::{Anchor, AssetPath, Project, ProjectError, printable};

use super::{Waker, locked};

const MAX_LINES: usize = 10_000;
/// A longer line is broken.
const MAX_LINE_BYTES: u64 = 2_000;

/// Why the game was not started.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PlayError {
    #[error(transparent)]
    Project(#[from] ProjectError),
    #[error(
        "the project has no play command: add a line such as play = \"cargo run\" to a maquette.toml in its folder"
    )]
    NoCommand,
    #[error("the play command `{0}` has an unclosed quote")]
    Unclosed(String),
    #[error("`{0}` could not be run: {1}")]
    Spawn(String, io::Error),
}

/// The game that was last started from the editor. Dropping this ends it.
#[derive(Default)]
pub(crate) struct Game {
    child: Option<Child>,
    lines: Arc<Mutex<VecDeque<String>>>,
    is_output_over: Arc<AtomicBool>,
}

impl Game {
    /// Runs the play command, as the settings have it now, with the scene's path as one more argument. No shell is used.
    pub fn start(project: &Project, scene: &AssetPath, waker: &Waker) -> Result<Self, PlayError> {
        let project = Project::locate(project.root())?;
        let line = project.play_command().ok_or(PlayError::NoCommand)?;
        let mut words = shlex::split(line).ok_or_else(|| PlayError::Unclosed(line.to_owned()))?;
        let program = words.first().cloned().ok_or(PlayError::NoCommand)?;
        // A file's name must not be taken for an option.
        let guard = if scene.anchor() == Anchor::Root && scene.path().starts_with('-') { "./" } else { "" };
        words.push(format!("{guard}{}", scene.path()));

        let spawn = || {
            let (output, input) = io::pipe()?;
            let mut command =
                Command::new(if program.contains('/') { project.root().join(&program) } else { (&program).into() });
            command.args(&words[1..]).current_dir(project.root()).stdin(Stdio::null());
            Ok((command.stdout(input.try_clone()?).stderr(input).spawn()?, output))
        };
        let (child, output) = spawn().map_err(|error| PlayError::Spawn(program.clone(), error))?;
        let game = Self { child: Some(child), lines: Arc::default(), is_output_over: Arc::default() };
        game.lines().push_back(format!("$ {}", shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()));

        let (lines, is_over, waker) = (game.lines.clone(), game.is_output_over.clone(), waker.clone());
        thread::spawn(move || {
            let (mut output, mut line) = (BufReader::new(output), Vec::new());
            while output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|read| read > 0) {
                let text = anstream::adapter::strip_str(&String::from_utf8_lossy(&line)).to_string();
                let mut lines = locked(&lines);
                if lines.len() == MAX_LINES {
                    lines.pop_front();
                }
                lines.push_back(printable(text.trim_end().rsplit('\r').next().unwrap_or_default()).into_owned());
                line.clear();
                waker.wake_after(0.1);
            }
            is_over.store(true, Ordering::Release);
            waker.wake();
        });
        Ok(game)
    }

    /// What it has printed, the oldest line first.
    pub fn lines(&self) -> MutexGuard<'_, VecDeque<String>> {
        locked(&self.lines)
    }

    pub fn is_running(&self) -> bool {
        self.child.is_some()
    }

    /// Notices that the game has ended, and then tells once whether it failed.
    pub fn has_just_failed(&mut self, waker: &Waker) -> bool {
        let Some(child) = self.child.as_mut().filter(|_| self.is_output_over.load(Ordering::Acquire)) else {
            return false;
        };
        let Ok(Some(status)) = child.try_wait() else {
            waker.wake_after(0.25);
            return false;
        };
        self.child = None;
        self.lines().push_back(format!("The game has ended ({status})."));
        !status.success()
    }

    pub fn stop(&mut self) {
        if let Some(mut child) = self.child.take() {
            _ = child.kill().and_then(|()| child.wait());
            self.lines().push_back("The game was stopped.".to_owned());
        }
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        self.stop();
    }
}
