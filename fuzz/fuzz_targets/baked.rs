//! Any bytes behind a valid header are refused, or open as a baked scene of which all can be read.

#![no_main]

use libfuzzer_sys::fuzz_target;
use maquette_document::{Document, Resolved};
use maquette_fuzz::*;
use xxhash_rust::xxh3::xxh3_64;

const SAMPLE: &[u8] = include_bytes!("../../crates/maquette_document/tests/document/samples/baked-1.bin");
/// Where the checksum starts, after the magic bytes and the version.
const CHECKSUM: usize = 12;

fuzz_target!(|input: &[u8]| {
    // Without the right checksum, no input would reach the reader.
    let Some(body) = input.get(CHECKSUM + 8..) else { return };
    let bytes = [&SAMPLE[..CHECKSUM], &xxh3_64(body).to_le_bytes(), body].concat();
    let (Ok(document), library) = (Document::from_bytes(bytes), library()) else { return };
    if let Ok(scene) = Resolved::new(document, library.origin(Some(&home())), &library) {
        read_all(&scene);
    }
});
