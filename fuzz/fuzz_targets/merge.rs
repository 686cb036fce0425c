//! Any three files merge into a scene that opens and whose conflicts can be settled, or into marked text.
//!
//! The input is base, ours and theirs, with a zero byte between them. An absent side is the base after random edits.

#![no_main]

use std::convert::Infallible;

use libfuzzer_sys::fuzz_target;
use maquette_document::{
    Document, Edit, Resolved,
    merge::{Choice, Outcome, merge_files},
};
use maquette_fuzz::{generate::*, *};

fuzz_target!(|input: &[u8]| {
    let (library, mut rng, mut parts) = (library(), rng_for(input), input.splitn(3, |&byte| byte == 0));
    let (base, origin) = (parts.next().unwrap_or_default(), library.origin(Some(&home())));
    let mut edited = || {
        let mut scene = Resolved::new(Document::from_bytes(base.to_vec()).ok()?, origin.clone(), &library).ok()?;
        (0..3).for_each(|_| _ = scene.apply(random_edit(&mut rng, &scene)));
        Some(scene.document().to_text().into_bytes())
    };
    let [Some(ours), Some(theirs)] = [(); 2].map(|()| parts.next().map(<[u8]>::to_vec).or_else(&mut edited)) else {
        return;
    };

    let Ok(outcome) = merge_files(|side| Ok::<_, Infallible>([base, &ours, &theirs][side].to_vec()), &library, &origin);
    let document = match outcome {
        Outcome::Scene(document) | Outcome::Lines(_, document) => document,
        Outcome::Markers(_, bytes) => {
            return assert!(Document::from_bytes(bytes).is_err(), "a failed merge looks clean");
        }
    };
    let text = document.to_text();
    check_readable(&document);
    let Ok(mut scene) = Resolved::new(document, origin, &library) else { return };
    for conflict in scene.document().conflicts() {
        let _ = (conflict.title(&scene), conflict.values(&scene));
    }
    for choice in [Choice::Ours, Choice::Theirs] {
        if let Ok(applied) = scene.apply(Edit::Resolve { at: None, choice }) {
            check_readable(scene.document());
            scene.undo(applied.undo);
        }
        assert_eq!(scene.document().to_text(), text);
    }
});
