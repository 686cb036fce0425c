//! Why a file cannot be opened at all.

use jiter::{JiterError, JiterErrorType, JsonErrorType};

use crate::{limits::Limit, source::SourceLine};

/// The cause that keeps text from being read as a scene.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The bytes are in some other encoding.
    #[error("the file is not UTF-8 text: save it as UTF-8")]
    Encoding,
    /// There is nothing but space.
    #[error("there is no JSON here: the text is empty")]
    Empty,
    /// Git left `<<<<<<<` in the text.
    #[error("the file holds git conflict markers: finish the merge first")]
    ConflictMarkers,
    /// The text has a `//` or `/* */` comment.
    #[error("JSON has no comments: remove this one, or keep it in a member such as \"note\"")]
    Comment,
    /// A comma comes just before a closing bracket.
    #[error("JSON allows no trailing comma: remove it")]
    TrailingComma,
    /// A string is in single or typographic quotes.
    #[error("JSON strings need straight double quotes")]
    Quotes,
    /// `NaN` or `Infinity` stands without quotes.
    #[error("JSON has no such number: write \"NaN\", \"Infinity\" or \"-Infinity\" in quotes")]
    BareNonFinite,
    /// A backslash starts no valid escape, as in a Windows path.
    #[error("a backslash in JSON starts an escape: write paths with forward slashes")]
    Backslash,
    /// Any other fault of syntax.
    #[error("invalid JSON: {0}")]
    Syntax(String),
    /// The JSON is valid but holds no nodes.
    #[error(
        "this JSON is not a scene: it needs a `root` object, an `entities` array, or a node's `type`, `prefab` or `children`"
    )]
    NotAScene,
    /// The file comes from a later Maquette.
    #[error("the file has version {found}, and this build reads up to {known}: update Maquette")]
    NewerVersion {
        /// The file's version, as written.
        found: String,
        /// The latest version of its layout that this build knows.
        known: u32,
    },
    /// A baked file is cut short or has changed.
    #[error("this baked scene is truncated or damaged: bake it again from its source")]
    DamagedBake,
    /// A baked file was given where text is needed.
    #[error("this scene is baked, so it can be loaded but not changed or saved: use the file that it was baked from")]
    Baked,
    /// The scene is too large or too deep.
    #[error(transparent)]
    Limit(#[from] Limit),
}

impl Refusal {
    /// The stable name of this cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Encoding => "encoding",
            Self::ConflictMarkers => "conflict-markers",
            Self::NotAScene => "not-a-scene",
            Self::NewerVersion { .. } => "newer-version",
            Self::DamagedBake => "damaged-bake",
            Self::Baked => "baked",
            Self::Limit(_) => "limit",
            _ => "invalid-json",
        }
    }

    /// Names the cause of a tokeniser's error, and the offset to show for it.
    pub(crate) fn of_syntax(text: &str, error: &JiterError) -> (Self, usize) {
        let offset = text.floor_char_boundary(error.index);
        let (before, rest) = text.split_at(offset);
        let marker = memchr::memmem::find_iter(text.as_bytes(), "<<<<<<<")
            .find(|&at| text.split_at(at).0.chars().next_back().is_none_or(|c| matches!(c, '\n' | '\r' | '\u{feff}')));
        if let Some(marker) = marker {
            return (Self::ConflictMarkers, marker);
        }
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| rest.starts_with(prefix));
        let refusal = match &error.error_type {
            _ if text.trim_start_matches('\u{feff}').trim().is_empty() => Self::Empty,
            _ if rest.starts_with('\0') => Self::Encoding,
            JiterErrorType::JsonError(JsonErrorType::RecursionLimitExceeded) => Limit::ValueDepth.into(),
            JiterErrorType::JsonError(JsonErrorType::TrailingComma) => {
                return (Self::TrailingComma, before.rfind(',').unwrap_or(offset));
            }
            JiterErrorType::JsonError(JsonErrorType::InvalidEscape) => Self::Backslash,
            _ if starts(&["//", "/*", "#"]) => Self::Comment,
            _ if starts(&["'", "“", "”", "„", "‘"]) => Self::Quotes,
            _ if starts(&["NaN", "Infinity", "-Infinity"]) => Self::BareNonFinite,
            other => Self::Syntax(other.to_string()),
        };
        (refusal, offset)
    }
}

/// A [`Refusal`], with its place in the text if it has one.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{refusal}{}", .line.as_ref().map_or(String::new(), |at| format!(" (line {}, column {})", at.line, at.column)))]
pub struct ReadError {
    /// The cause.
    pub refusal: Refusal,
    /// Where it shows.
    pub line: Option<Box<SourceLine>>,
}

impl ReadError {
    pub(crate) fn at(refusal: Refusal, text: &str, offset: usize) -> Self {
        Self { refusal, line: SourceLine::find_all(text, std::slice::from_ref(&(offset..offset))).pop().map(Box::new) }
    }
}

impl<R: Into<Refusal>> From<R> for ReadError {
    fn from(refusal: R) -> Self {
        Self { refusal: refusal.into(), line: None }
    }
}
