//! Any bytes are refused, or open as a scene that saves byte for byte, and can be checked, edited and undone.
//!
//! What follows a zero byte at the end of a line stands in for the prefab `gate`.

#![no_main]

use std::sync::Arc;

use libfuzzer_sys::fuzz_target;
use maquette_document::{AssetPath, Conversion, Document, Layout};
use maquette_fuzz::{generate::*, *};

fuzz_target!(|input: &[u8]| {
    let (library, mut rng) = (library(), rng_for(input));
    let (level, gate) = input.split_at(input.windows(2).position(|pair| pair == b"\0\n").unwrap_or(input.len()));
    if let Some(Ok(gate)) = gate.get(2..).map(|gate| Document::from_bytes(gate.to_vec())) {
        library.insert(&AssetPath::rooted("gate"), Ok(Arc::new(gate)));
    }
    let Ok(document) = Document::from_bytes(level.to_vec()) else { return };
    let text = document.to_text();
    assert!(text.as_bytes() == level || str::from_utf8(level).is_err());
    library.insert(&home(), Ok(Arc::new(document)));
    let Ok(mut scene) = library.open(&home()) else { return };
    read_all(&scene);

    let node = rng.choice(scene.keys().collect::<Vec<_>>());
    match (rng.u32(..8), node) {
        (0, _) => check_readable(&scene.document().to_house_text().parse().unwrap()),
        (1, _) => {
            let conversion =
                Conversion { layout: Some(pick(&mut rng, &[Layout::Tree, Layout::List])), renumber: rng.bool() };
            let to = library.origin(Some(&AssetPath::rooted("a/b")));
            scene.convert(&to, conversion).iter().for_each(|converted| check_readable(&converted.document));
        }
        (2, Some(node)) => {
            let to = AssetPath::rooted("a/b");
            let changes = [scene.extract([node], &to), scene.unpack(node), scene.apply_to_prefab(&node.into(), None)];
            changes.iter().flatten().for_each(|change| check_readable(&change.document));
        }
        _ => {}
    }

    let undos: Vec<_> = (0..2).filter_map(|_| scene.apply(random_edit(&mut rng, &scene)).ok()).collect();
    check_readable(scene.document());
    let _ = scene.take_changes();
    undos.into_iter().rev().for_each(|applied| _ = scene.undo(applied.undo));
    assert_eq!(scene.document().to_text(), text);
});
