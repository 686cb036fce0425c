//! Files that cannot be merged as scenes: neither side is dropped, and nothing broken passes for clean.

use maquette_document::{
    Conversion, Edit, Library, Origin,
    merge::{MergeError, Outcome, merge_files},
};

use crate::{
    branches::{edited, merged_text, scene},
    support::{id, text_of, value},
};

fn outcome(files: [&[u8]; 3]) -> Outcome {
    merge_files(|index| Ok::<_, ()>(files[index].to_vec()), &Library::default(), &Origin::default()).unwrap()
}

#[track_caller]
fn markers(files: [&str; 3]) -> (MergeError, String) {
    match outcome(files.map(str::as_bytes)) {
        Outcome::Markers(cause, bytes) => Ok((cause, String::from_utf8(bytes).unwrap())),
        other => Err(other),
    }
    .unwrap()
}

/// A tree or list with one line for each node, and enough lines between them for git.
fn file(head: &str, nodes: &[&str], tail: &str) -> String {
    format!("{head}\n{}\n{tail}\n", nodes.join("\n,\n"))
}

fn tree(nodes: &[&str]) -> String {
    file(r#"{"root": {"children": ["#, nodes, "]}}")
}

#[test]
fn a_side_that_does_not_open_is_marked_where_the_sides_differ() {
    let base = tree(&[r#"{"id": 1}"#, r#"{"id": 2}"#, r#"{"id": 3}"#]);
    let (ours, theirs) = (base.replace("1}", "1, \"x\": 1}"), base.replace("3}", "3"));
    let (cause, text) = markers([&base, &ours, &theirs]);
    assert!(cause.to_string().starts_with("their side cannot be opened"), "{cause}");
    let marked = |ours, theirs| format!("<<<<<<< ours\n{ours}\n=======\n{theirs}\n>>>>>>> theirs");
    let first = marked(r#"{"id": 1, "x": 1}"#, r#"{"id": 1}"#);
    assert_eq!(text, tree(&[&first, r#"{"id": 2}"#, &marked(r#"{"id": 3}"#, r#"{"id": 3"#)]));

    let crlf = |text: &str| text.replace('\n', "\r\n");
    assert_eq!(markers([&base, &crlf(&ours), &theirs]).1, crlf(&text));
}

#[test]
fn a_newer_version_an_emptied_file_and_other_bytes_are_all_marked() {
    let (base, ours) = (tree(&[r#"{"id": 1}"#]), tree(&[r#"{"id": 1, "name": "Tür"}"#]));
    for theirs in [base.replace("{\"root", "{\"version\": 9, \"root"), String::new(), "[]".into()] {
        let (_, text) = markers([&base, &ours, &theirs]);
        assert!(text.contains("Tür") && theirs.lines().all(|line| text.contains(line)), "{text}");
    }
    let Outcome::Markers(_, bytes) = outcome([base.as_bytes(), ours.as_bytes(), b"T\xfcr"]) else { unreachable!() };
    assert!([&b"T\xfcr"[..], "Tür".as_bytes()].iter().all(|word| bytes.windows(word.len()).any(|it| it == *word)));
}

#[test]
fn namesakes_without_ids_are_merged_by_line_so_that_no_edit_lands_on_another() {
    let [a, b, c] = [1, 2, 3].map(|x| format!(r#"{{"name": "Tree", "x": {x}}}"#));
    let edited = c.replace("3}", "3, \"tall\": true}");
    let files = [tree(&[&a, &b, &c]), tree(&[&b, &c]), tree(&[&a, &b, &edited])];
    let Outcome::Lines(MergeError::NoId(_), merged) = outcome(files.each_ref().map(String::as_bytes)) else {
        unreachable!()
    };
    assert_eq!(merged.to_text(), tree(&[&b, &edited]));
}

#[test]
fn a_list_whose_entities_shifted_is_never_merged_by_line() {
    let list = |nodes: &[&str]| file(r#"{"entities": ["#, nodes, "]}");
    let [a, b, c, d] = ["A", "B", "C", "D"].map(|name| format!(r#"{{"name": "{name}"}}"#));
    let child = r#"{"name": "D", "parentFileLocalId": 1}"#;
    let (cause, _) = markers([&list(&[&a, &b, &c, &d]), &list(&[&b, &c, &d]), &list(&[&a, &b, &c, child])]);
    assert!(matches!(cause, MergeError::NoId(_)), "{cause}");
}

#[test]
fn a_new_reference_to_a_node_that_shifted_never_comes_to_mean_another() {
    let list = |nodes: &[&str]| file(r#"{"entities": ["#, nodes, "]}");
    let [a, b, c, d] = ["A", "B", "C", "D"].map(|name| format!(r#"{{"name": "{name}"}}"#));
    for link in [r#"{"name": "A", "to": {"$node": 2}}"#, r#"{"name": "A", "to": 2}"#] {
        markers([&list(&[&a, &b, &c, &d]), &list(&[&a, &c, &d]), &list(&[link, &b, &c, &d])]);
    }

    let [x, y, z] = [1, 2, 3].map(|x| format!(r#"{{"name": "Tree", "x": {x}}}"#));
    let base = scene(&tree(&[&a, &x, &y, &z]));
    let nodes: Vec<_> = base.nodes().map(|(node, _)| node).collect();
    let linked = edited(&base, &[Edit::set(nodes[1], "to", nodes[3].address().to_reference())]);
    let merged = scene(&tree(&[&a, &y, &z])).merged_with(base.document(), linked.document());
    assert!(matches!(merged, Err(MergeError::NoId(_))), "{merged:?}");
}

#[test]
fn a_list_without_ids_that_only_grew_merges_as_a_scene() {
    let list = |nodes: &[&str]| file(r#"{"entities": ["#, nodes, "]}");
    let child = r#"{"parentFileLocalId": 0}"#;
    for [base, ours, theirs] in [
        [r#"{"x": 1}"#, r#"{"x": 1}"#, r#"{"x": 2}"#],
        [r#"{"name": "A", "x": 1}"#, r#"{"name": "A", "x": 1, "y": 1}"#, r#"{"name": "A", "x": 2}"#],
    ] {
        let merged = merged_text(&list(&[base]), &list(&[ours, child]), &list(&[theirs]));
        assert_eq!((merged.node_count(), value(&merged, "0", "x").unwrap()), (2, "2".into()));
    }
}

#[test]
fn a_side_that_renumbered_its_nodes_is_not_merged_by_id() {
    let nodes = [1, 2, 3].map(|id| format!(r#"{{"id": {id}, "name": "N{id}"}}"#));
    let base = scene(&file(r#"{"root": {"id": 0, "children": ["#, &nodes.each_ref().map(String::as_str), "]}}"));
    let shorter = edited(&base, &[Edit::remove(id(1))]);
    let ours = shorter.convert(base.origin(), Conversion { layout: None, renumber: true }).unwrap().document.to_text();
    let theirs = text_of(&edited(&base, &[Edit::set(id(2), "props/hp", 5)]));
    assert_eq!(markers([&text_of(&base), &ours, &theirs]).0, MergeError::Renumbered("our side"));
    assert_eq!(markers([&text_of(&base), &theirs, &ours]).0, MergeError::Renumbered("their side"));
}

#[test]
fn lines_that_fit_together_into_a_broken_scene_are_marked() {
    let twin = |x: u32| format!(r#"{{"id": 1, "x": {x}}}"#);
    let (gap, target, link) = (r#"{"id": 2}"#, r#"{"id": 3}"#, r#"{"id": 1, "to": {"$node": 3}}"#);
    let base = tree(&[&twin(1), gap, &twin(2), target]);
    let (cause, _) = markers([&base, &tree(&[link, gap, &twin(2), target]), &tree(&[&twin(1), gap, &twin(5)])]);
    assert_eq!(cause, MergeError::SharedId(id(1)));
}

#[test]
fn two_different_roots_are_marked() {
    assert_eq!(markers(["", r#"{"root": {"id": 1}}"#, r#"{"root": {"id": 2}}"#]).0, MergeError::Roots);
}

#[test]
fn utf_16_merges_as_a_scene() {
    let version = |a: u32, b: u32| format!(r#"{{"root": {{"id": 0, "a": {a}, "b": {b}}}}}"#);
    let wide: Vec<u8> = format!("\u{feff}{}", version(1, 2)).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let Outcome::Scene(merged) = outcome([version(1, 1).as_bytes(), version(2, 1).as_bytes(), &wide]) else {
        unreachable!()
    };
    assert_eq!(merged.to_text(), version(2, 2));
}
