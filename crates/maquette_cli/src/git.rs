//! Telling git to diff and merge scenes with this program.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use maquette_document::file::{self, without_bom};

use crate::output;

const DRIVERS: [&str; 2] = ["merge", "diff"];
const PATTERNS: [&str; 3] = ["*.scene.json", "scene.json", "*.vscene"];

/// Git takes a driver that fails for a conflict, and leaves our file looking clean. So whenever `maquette` is missing
/// or cannot do its job, git's own commands take over.
const CONFIG: [(&str, &str); 3] = [
    ("merge.maquette.name", "Maquette scenes"),
    (
        "merge.maquette.driver",
        "maquette merge %O %A %B --path=%P; status=$?; test $status -le 1 && exit $status; \
         git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B",
    ),
    (
        "diff.maquette.command",
        r#"scenes() { maquette diff --git -- "$@" || git --no-pager diff --no-ext-diff --no-index -- "$2" "$5" || true; }; scenes"#,
    ),
];

/// Adds what `.gitattributes` in `folder` lacks. Gives the file, if it had to change.
pub fn set_attributes(folder: &Path) -> Result<Option<PathBuf>> {
    let path = folder.join(".gitattributes");
    let (old, stamp) = file::read_text_if_any(&path)?.unzip();
    let mut text = old.unwrap_or_default();
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    for (pattern, name) in PATTERNS.iter().flat_map(|pattern| DRIVERS.map(|name| (pattern, name))) {
        if let Some(word) = choice(&text, pattern, name).filter(|word| *word != format!("{name}=maquette")) {
            output::warn(format_args!(
                ".gitattributes says `{pattern} {word}`, which is kept: maquette will not {name} those"
            ));
        }
    }
    let lines: Vec<_> = PATTERNS.iter().filter_map(|pattern| missing_line(&text, pattern)).collect();
    if lines.is_empty() {
        return Ok(None);
    }
    if !without_bom(&text).is_empty() && !text.ends_with('\n') {
        text.push_str(newline);
    }
    lines.iter().for_each(|line| text.extend([line, newline]));
    file::save_bytes(text.as_bytes(), &path, stamp)?;
    Ok(Some(path))
}

/// The last word in which the file chooses the driver `name` for `pattern`.
fn choice<'t>(text: &'t str, pattern: &str, name: &str) -> Option<&'t str> {
    let lines = without_bom(text).lines().map(str::split_whitespace);
    let mut words = lines.filter_map(|mut words| (words.next()? == pattern).then_some(words)).flatten();
    words.rfind(|&word| word == "binary" || word.trim_start_matches(['-', '!']).split('=').next() == Some(name))
}

/// The line that gives `pattern` the drivers for which the file has made no choice of its own.
fn missing_line(text: &str, pattern: &str) -> Option<String> {
    let missing = DRIVERS.iter().filter(|name| choice(text, pattern, name).is_none());
    let missing: Vec<_> = missing.map(|name| format!("{name}=maquette")).collect();
    (!missing.is_empty()).then(|| format!("{pattern} {}", missing.join(" ")))
}

/// Defines the drivers in the clone that `folder` lies in. Git copies them to no other clone.
pub fn set_drivers(folder: &Path) -> Result<()> {
    for (key, value) in CONFIG {
        let mut git = Command::new("git");
        let ran = git.args(["config", "--local", "--replace-all", key, value]).current_dir(folder).output();
        let ran = ran.context("cannot run git")?;
        ensure!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr).trim().trim_start_matches("fatal: "));
    }
    Ok(())
}
