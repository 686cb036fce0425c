//! The buffers and images that a `.gltf` model keeps in other files.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{AssetMove, FilePlan, RefactorError, Rewrite};
use crate::{
    asset_path::{AssetPath, Origin},
    file::{self, without_bom},
    json::{Json, JsonBuf},
};

/// What the path of a URI must escape.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub(super) fn is_gltf_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gltf"))
}

/// The way from `folder` to `file`, since a model knows no asset root.
fn relative(folder: &AssetPath, file: &AssetPath) -> Option<String> {
    let [from, to] = [folder, file].map(|path| path.path().split('/').filter(|part| !part.is_empty()));
    let shared = from.clone().zip(to.clone()).take_while(|(from, to)| from == to).count();
    let parts: Vec<_> = from.skip(shared).map(|_| "..").chain(to.skip(shared)).collect();
    (folder.anchor() == file.anchor()).then(|| parts.join("/"))
}

impl AssetMove {
    pub(super) fn plan_gltf(&self, origin: &Origin, path: &Path) -> Result<FilePlan, RefactorError> {
        let ((text, stamp), after) = (file::read_text(path)?, self.origin_after(origin));
        let body = without_bom(&text).trim_ascii();
        // What is not JSON, such as a pointer of Git LFS, names no file.
        let model = if body.parse::<JsonBuf>().is_ok() { Json::trusted(body) } else { Json::NULL };
        let respelled = |uri: &str| {
            let written = percent_decode_str(Some(uri).filter(|uri| !uri.starts_with("data:"))?).decode_utf8().ok()?;
            // One that leads nowhere may be right for the new place already, after a move that was stopped.
            let meant = Some(self.meant(&written, origin)).filter(|meant| self.exists(meant, origin))?;
            let meant = Some(self.follow(&meant).unwrap_or(meant)).filter(|meant| after.resolve(&written) != *meant)?;
            Some(utf8_percent_encode(&relative(&after.folder(), &meant)?, ESCAPED).to_string())
        };
        let entries = ["buffers", "images"].into_iter().filter_map(|key| model.get(key)).flat_map(Json::items);
        let uris = entries.filter_map(|entry| entry.get("uri"));
        let strings = uris.filter_map(|uri| Some((uri, respelled(&uri.as_str().filter(|uri| !uri.is_empty())?)?)));
        Ok(FilePlan::new(path, stamp, Rewrite::of_text(&text, strings.collect())))
    }
}
