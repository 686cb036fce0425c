//! Merging files line by line, with git's markers, when they cannot be merged as scenes.

use similar::{MergeRegion, MergeResolution, TextMerge};

use super::table::{OURS, THEIRS};
use crate::text::decode;

const BOM: &[u8] = "\u{feff}".as_bytes();

/// The base, ours and theirs, with one character for each byte, so that text in any encoding comes through.
pub(super) struct Lines {
    texts: [String; 3],
    has_bom: bool,
    newline: &'static str,
}

impl Lines {
    /// Gives all three our line ends, so that those alone make no conflict.
    pub fn new(files: [Vec<u8>; 3]) -> Self {
        let files = files.map(|bytes| decode(bytes.clone()).map_or(bytes, String::into_bytes));
        let newline = if files[OURS].windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
        let texts = files.each_ref().map(|bytes| {
            let text: String = bytes.strip_prefix(BOM).unwrap_or(bytes).iter().copied().map(char::from).collect();
            text.lines().flat_map(|line| [line, newline]).collect()
        });
        Self { texts, has_bom: files[OURS].starts_with(BOM), newline }
    }

    /// What `accept` makes of the merged lines, if none clash. Else those lines with markers: around each clash, or if
    /// there is none, around every place where the sides differ.
    pub fn merge<T>(&self, accept: impl FnOnce(Vec<u8>) -> Option<T>) -> Result<T, Vec<u8>> {
        let merge = self.regions();
        let merged = self.write(&merge, MergeRegion::is_conflict);
        if merge.is_conflicted() {
            return Err(merged);
        }
        accept(merged).ok_or_else(|| self.mark_all())
    }

    /// The lines with markers around every place where the sides differ.
    pub fn mark_all(&self) -> Vec<u8> {
        let is_all = self.texts[OURS] == self.texts[THEIRS];
        let is_one_sided = |resolution| matches!(resolution, MergeResolution::Ours | MergeResolution::Theirs);
        self.write(&self.regions(), |region| is_all || region.is_conflict() || is_one_sided(region.resolution()))
    }

    fn regions(&self) -> TextMerge<'_, '_, '_, str> {
        let [base, ours, theirs] = self.texts.each_ref().map(String::as_str);
        TextMerge::from_lines(base, ours, theirs)
    }

    fn write(&self, merge: &TextMerge<str>, is_marked: impl Fn(&MergeRegion) -> bool) -> Vec<u8> {
        let mut text = String::new();
        for region in merge.regions() {
            let ours = region.ours_range().filter_map(|line| merge.ours_line(line));
            let theirs = region.theirs_range().filter_map(|line| merge.theirs_line(line));
            if is_marked(region) {
                text.extend(["<<<<<<< ours", self.newline].into_iter().chain(ours));
                text.extend(["=======", self.newline].into_iter().chain(theirs));
                text.extend([">>>>>>> theirs", self.newline]);
            } else if region.resolution() == MergeResolution::Theirs {
                text.extend(theirs);
            } else {
                text.extend(ours);
            }
        }
        // A marker must start its line.
        let bom = if self.has_bom && !text.starts_with('<') { BOM } else { &[] };
        bom.iter().copied().chain(text.chars().map(|byte| byte as u8)).collect()
    }
}
