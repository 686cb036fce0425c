//! Building the binary, and measuring one run of it.

use std::{
    env,
    io::Read,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use maquette_document::JsonBuf;
use wait4::Wait4;

use crate::Result;

/// Makes this program run a command and print what it cost. A child's peak memory starts from its parent's, so the
/// parent must be a new, small process.
const METER: &str = "--meter";

pub struct Cost {
    pub time: Duration,
    pub peak_bytes: u64,
    /// Whether the command was refused because its result would be too large.
    pub is_past_limit: bool,
}

/// Builds `maquette` with the same dependencies as this benchmark, so that they are not built twice.
pub fn build() -> Result<PathBuf> {
    if let Some(binary) = env::var_os("MAQUETTE_BIN") {
        return Ok(std::path::absolute(binary)?);
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--profile=bench", "--bin=maquette", "--bench=cli"]);
    cargo.arg("--message-format=json-render-diagnostics").current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let messages = String::from_utf8(cargo.stderr(Stdio::inherit()).output()?.stdout)?;
    let executable =
        |line: &str| Some(PathBuf::from(&*line.parse::<JsonBuf>().ok()?.as_json().get("executable")?.as_str()?));
    let mut built = messages.lines().filter_map(executable);
    Ok(built.find(|file| file.file_stem().is_some_and(|stem| stem == "maquette")).ok_or("`maquette` was not built")?)
}

/// Runs `binary` in `folder` with the words of `line`. Fails unless it does its job, or names a limit.
pub fn measure(binary: &Path, folder: &Path, line: &str) -> Result<Cost> {
    let mut meter = Command::new(env::current_exe()?);
    let ran = meter.arg(METER).arg(binary).args(line.split(' ')).current_dir(folder).output()?;
    let (figures, said) = (String::from_utf8(ran.stdout)?, String::from_utf8(ran.stderr)?);
    let figures = figures.split_whitespace().map(str::parse).collect::<std::result::Result<Vec<u64>, _>>()?;
    let is_past_limit = said.contains("at most 1 GiB");
    match figures[..] {
        [status, wall, cpu, peak_bytes] if status == 0 || is_past_limit => {
            let micros = if env::args().any(|argument| argument == "--cpu") { cpu } else { wall };
            Ok(Cost { time: Duration::from_micros(micros), peak_bytes, is_past_limit })
        }
        _ => Err(format!("`maquette {line}` failed: {said}").into()),
    }
}

pub fn is_meter() -> bool {
    env::args().nth(1).is_some_and(|argument| argument == METER)
}

/// Runs the command after [`METER`], passing on the start of its standard error and dropping all else that it prints.
pub fn meter() -> Result<()> {
    let (mut words, start) = (env::args_os().skip(2), Instant::now());
    let mut command = Command::new(words.next().ok_or("no command")?);
    let mut child = command.args(words).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let mut said = child.stderr.take().ok_or("no pipe")?;
    let mut first = Vec::new();
    said.by_ref().take(2000).read_to_end(&mut first)?;
    std::io::copy(&mut said, &mut std::io::sink())?;
    let wait4::ResUse { status, rusage } = child.wait4()?;
    let (wall, cpu) = (start.elapsed().as_micros(), (rusage.utime + rusage.stime).as_micros());
    println!("{} {wall} {cpu} {}", status.code().unwrap_or(255), rusage.maxrss);
    eprint!("{}", String::from_utf8_lossy(&first));
    Ok(())
}
