//! All that the command prints. Text from scenes is made [`printable`] here, so that it cannot steer a terminal.

use std::{
    cmp::Reverse,
    fmt::{Display, Write as _},
    io::{self, BufWriter, ErrorKind, Write},
};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use maquette_document::{
    Diagnostic, Finding, ProjectError, Resolved,
    file::{Fault, FileError},
    printable,
};
use rayon::prelude::*;
use serde::Serialize;

use crate::arguments::shown;

/// How many diagnostics a command other than `check` shows.
const FEW: usize = 10;

/// Standard output, for results. Once its reader has gone, it drops what it is given and the command runs on.
pub struct Output {
    stream: BufWriter<Box<dyn Write>>,
    is_styled: bool,
    failure: Option<io::Error>,
    scratch: String,
}

impl Output {
    pub fn new() -> Self {
        let is_styled = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let stream: Box<dyn Write> = if is_styled { Box::new(anstream::stdout()) } else { Box::new(io::stdout()) };
        Self { stream: BufWriter::with_capacity(1 << 16, stream), is_styled, failure: None, scratch: String::new() }
    }

    /// Prints part of a line, in `style` on a terminal.
    pub fn styled(&mut self, style: Style, text: impl Display) {
        let mut scratch = std::mem::take(&mut self.scratch);
        scratch.clear();
        let _ = write!(scratch, "{text}");
        if self.is_styled {
            self.raw(&format!("{style}{}{style:#}", printable(&scratch)));
        } else {
            self.raw(&printable(&scratch));
        }
        self.scratch = scratch;
    }

    /// Prints spaces.
    pub fn indent(&mut self, width: usize) {
        self.raw(&" ".repeat(width));
    }

    /// Prints `text` and ends the line. A line break inside it is escaped.
    pub fn line(&mut self, text: impl Display) {
        self.styled(Style::new(), text);
        self.raw("\n");
    }

    /// Prints text whose line breaks are its own, such as JSON.
    pub fn lines(&mut self, text: &str) {
        text.lines().flat_map(|line| line.split('\r')).for_each(|line| self.line(line));
    }

    /// Prints a JSON array, one item a line.
    pub fn json_array<T: Serialize>(&mut self, items: impl IntoIterator<Item = T>) -> Result<()> {
        let mut is_empty = true;
        for item in items {
            self.raw(if std::mem::take(&mut is_empty) { "[\n  " } else { ",\n  " });
            // What `printable` escapes can stand only in a string, where its escapes are JSON's too.
            self.raw(&printable(&serde_json::to_string(&item)?));
        }
        self.raw(if is_empty { "[]\n" } else { "\n]\n" });
        Ok(())
    }

    fn raw(&mut self, text: &str) {
        if self.failure.is_none() {
            self.failure = self.stream.write_all(text.as_bytes()).err();
        }
    }

    /// Writes out what was printed so far, so that it comes before what goes to standard error next.
    pub fn flush(&mut self) {
        if self.failure.is_none() {
            self.failure = self.stream.flush().err();
        }
    }

    /// Writes out all that is left. A closed pipe is no failure.
    pub fn finish(mut self) -> Result<()> {
        self.flush();
        match self.failure {
            Some(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write the result"),
            _ => Ok(()),
        }
    }
}

fn to_stderr(text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

fn labelled(color: AnsiColor, label: &str, message: impl Display) {
    let style = color.on_default().bold();
    to_stderr(format_args!("{style}{label}{style:#}: {}", printable(&message.to_string())));
}

/// Tells of progress or sums up, on standard error.
pub fn note(message: impl Display) {
    to_stderr(printable(&message.to_string()));
}

/// Tells of something that was done, but may not be what was meant.
pub fn warn(message: impl Display) {
    labelled(AnsiColor::Yellow, "warning", message);
}

/// Tells why something could not be done.
pub fn error(error: &anyhow::Error) {
    let in_project = || if let ProjectError::File(error) = error.downcast_ref()? { Some(error) } else { None };
    match error.downcast_ref::<FileError>().or_else(in_project) {
        Some(error @ FileError { fault: Fault::Refused(_), .. }) => {
            diagnostics(vec![error.to_diagnostic()], Detail::Source)
        }
        _ => labelled(AnsiColor::Red, "error", format_args!("{error:#}")),
    }
}

/// How much of a diagnostic is shown.
#[derive(Clone, Copy)]
pub enum Detail {
    Source,
    OneLine,
}

/// Shows diagnostics, with their files named from the working folder.
pub fn diagnostics(mut all: Vec<Diagnostic>, detail: Detail) {
    let is_styled = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
    let render = |diagnostic: &mut Diagnostic| {
        diagnostic.file = shown(&diagnostic.file).to_owned();
        match detail {
            Detail::Source => diagnostic.render(is_styled) + "\n\n",
            Detail::OneLine => format!("{}: {diagnostic}\n", diagnostic.problem.severity()),
        }
    };
    for some in all.chunks_mut(1024) {
        let text: String = some.par_iter_mut().with_min_len(FEW).map(render).collect();
        if anstream::stderr().write_all(text.as_bytes()).is_err() {
            return;
        }
    }
}

/// Shows the first few of a scene's findings, errors first, and counts the rest.
pub fn findings(scene: &Resolved, mut all: Vec<Finding>) {
    let more = all.len().saturating_sub(FEW);
    all.sort_by_key(|finding| Reverse(finding.problem.severity()));
    all.truncate(FEW);
    diagnostics(scene.locate(all), Detail::Source);
    if more > 0 {
        note(format_args!("and {more} more: `maquette check` shows them all"));
    }
}

/// `1 scene`, `2 scenes`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
