//! Lines and columns of places in a file.

use std::ops::Range;

/// How many bytes of a long line are kept on each side of a place.
const MARGIN: usize = 120;

/// A place in a file, with the line around it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceLine {
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The line's text; of a very long line, the part around the place.
    pub text: String,
    /// The bytes of `text` that the place covers.
    pub highlight: Range<usize>,
}

impl SourceLine {
    /// Finds many places in one pass over `text`.
    pub(crate) fn find_all(text: &str, places: &[Range<usize>]) -> Vec<Self> {
        let mut order: Vec<usize> = (0..places.len()).collect();
        order.sort_by_key(|&index| places[index].start);
        let mut found = vec![Self::default(); places.len()];
        let mut done = text.len() - text.trim_start_matches('\u{feff}').len();
        let (mut line, mut line_start, mut column) = (1, done, 1);
        for index in order {
            let start = text.floor_char_boundary(places[index].start).max(done);
            let from = done;
            for at in memchr::memchr2_iter(b'\n', b'\r', &text.as_bytes()[from..start]).map(|at| from + at) {
                line += usize::from(!text[at..].starts_with("\r\n"));
                (line_start, done, column) = (at + 1, at + 1, 1);
            }
            column += text[done..start].chars().count();
            done = start;

            let left = text.floor_char_boundary(start.saturating_sub(MARGIN)).max(line_start);
            let ahead = &text[start..text.floor_char_boundary(start + MARGIN)];
            let right = start + ahead.find(['\n', '\r']).unwrap_or(ahead.len());
            let end = text.floor_char_boundary(places[index].end).clamp(start, right);
            found[index] =
                Self { line, column, text: text[left..right].to_owned(), highlight: start - left..end - left };
        }
        found
    }
}
