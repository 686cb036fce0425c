//! Files as people save them open like clean ones, or are refused with the cause.

use maquette_document::{Document, Edit, Layout, Refusal, Resolved};

use crate::{meaning::outline, support::*};

const CLEAN: &str = r#"{
  "version": 2,
  "root": {
    "name": "城 Château قلعة 🏰",
    "children": [
      { "type": "Model", "name": "Дверь", "props": { "path": "modèles/門.glb" } },
      { "name": "a b" }
    ]
  }
}
"#;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

fn escaped(text: &str) -> String {
    let escape = |unit: u16| {
        u8::try_from(unit).ok().filter(u8::is_ascii).map_or(format!("\\u{unit:04X}"), |it| char::from(it).into())
    };
    text.encode_utf16().map(escape).collect()
}

#[test]
fn spacing_and_a_bom_change_nothing_and_are_kept() {
    let texts = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replacen('\n', "\r\n", 3),
        CLEAN.replace("  ", "\t"),
        CLEAN.replace("  ", "").replace('\n', ""),
        format!("\n\n {} \n\n", CLEAN.replace(",\n", " ,\n").replace("\":", "\" :")),
    ];
    for text in texts {
        assert_eq!((outline(&open(&text)), text_of(&open(&text))), (outline(&open(CLEAN)), text));
    }
}

#[test]
fn escapes_and_key_order_change_nothing() {
    let sorted = serde_json::from_str::<serde_json::Value>(CLEAN).unwrap().to_string();
    for text in [escaped(CLEAN), sorted] {
        let named =
            |scene: &Resolved| (paths(scene), scene.nodes().map(|(node, _)| node.address()).collect::<Vec<_>>());
        assert_eq!((named(&open(&text)), text_of(&open(&text))), (named(&open(CLEAN)), text));
    }
}

#[test]
fn utf16_is_read_and_written_as_utf8() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let mut scene = Resolved::standalone(Document::from_bytes(utf16(CLEAN, bytes)).unwrap());
        assert_eq!(text_of(&scene), CLEAN);
        scene.apply(Edit::rename(scene.select("/城 Château قلعة 🏰/Дверь").unwrap().key(), "Θύρα")).unwrap();
        assert!(text_of(&scene).contains("\"Θύρα\""));
    }
}

#[test]
fn other_encodings_are_named_as_the_cause() {
    let latin1 = b"{\"type\": \"Node\",\n \"name\": \"T\xfcr\"}".to_vec();
    let error = Document::from_bytes(latin1).unwrap_err();
    assert_eq!((&error.refusal, error.line.unwrap().line), (&Refusal::Encoding, 2));
    let without_bom =
        [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| utf16(r#"{"type": "Node"}"#, bytes).split_off(2));
    let utf32 = "\u{feff}{\"type\": \"Node\"}".chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect();
    for bytes in without_bom.into_iter().chain([utf32, b"\xff\xfe{".to_vec()]) {
        assert_eq!(Document::from_bytes(bytes).unwrap_err().refusal, Refusal::Encoding);
    }
}

#[test]
fn what_is_not_json_is_refused_with_its_cause_and_line() {
    let cases = [
        ("<<<<<<< HEAD\n\"name\": \"A\"\n=======\n\"name\": \"B\"\n>>>>>>> theirs", Refusal::ConflictMarkers),
        ("// The gate\n\"name\": \"A\"", Refusal::Comment),
        ("\"name\": \"A\" /* was B */", Refusal::Comment),
        ("\"props\": {\"x\": [1, // one\n2]}", Refusal::Comment),
        ("\"name\": \"A\",", Refusal::TrailingComma),
        ("\"children\": [{},]", Refusal::TrailingComma),
        ("\"transform\": {\"scale\": [1, 2, 3,]}", Refusal::TrailingComma),
        ("\"props\": {\"x\": 1,}", Refusal::TrailingComma),
        ("'name': 'A'", Refusal::Quotes),
        ("\"name\": “A”", Refusal::Quotes),
        ("\"props\": {\"x\": NaN}", Refusal::BareNonFinite),
        ("\"props\": {\"x\": -Infinity}", Refusal::BareNonFinite),
        ("\"prefab\": \"props\\gate\"", Refusal::Backslash),
        ("\"prefab\": \"C:\\users\\gate\"", Refusal::Backslash),
    ];
    for (member, cause) in cases {
        for (bom, newline) in [("", "\n"), ("\u{feff}", "\r\n")] {
            let text = format!("{bom}{{\n\"type\": \"Node\",\n{member}\n}}").replace('\n', newline);
            let error = text.parse::<Document>().unwrap_err();
            assert_eq!((&error.refusal, error.line.unwrap().line), (&cause, 3), "{text}");
        }
    }
}

#[test]
fn text_that_is_cut_short_or_goes_on_is_refused() {
    for len in (1..CLEAN.trim_end().len()).filter(|&len| CLEAN.is_char_boundary(len)) {
        assert!(matches!(CLEAN[..len].parse::<Document>().unwrap_err().refusal, Refusal::Syntax(_)));
    }
    assert!(matches!(CLEAN.repeat(2).parse::<Document>().unwrap_err().refusal, Refusal::Syntax(_)));
    for empty in ["", " \r\n", "\u{feff}"] {
        assert_eq!(empty.parse::<Document>().unwrap_err().refusal, Refusal::Empty);
    }
}

#[test]
fn members_tell_the_layout_and_each_layout_counts_its_own_version() {
    let read = |text: &str| text.parse::<Document>().map(|document| document.layout()).map_err(|it| it.refusal.code());
    let cases = [
        (r#"{"version": 2, "root": {}}"#, Ok(Layout::Tree)),
        (r#"{"version": 1, "entities": []}"#, Ok(Layout::List)),
        (r#"{"type": "Node"}"#, Ok(Layout::Bare)),
        (r#"{"prefab": "a"}"#, Ok(Layout::Bare)),
        (r#"{"children": []}"#, Ok(Layout::Bare)),
        (r#"{"root": {}, "version": 3}"#, Err("newer-version")),
        (r#"{"version": 2, "entities": []}"#, Err("newer-version")),
        (r#"{"name": "A"}"#, Err("not-a-scene")),
        (r#"{"root": []}"#, Err("not-a-scene")),
        (r#"{"entities": {}}"#, Err("not-a-scene")),
        ("[]", Err("not-a-scene")),
    ];
    cases.into_iter().for_each(|(text, expected)| assert_eq!(read(text), expected, "{text}"));
}
