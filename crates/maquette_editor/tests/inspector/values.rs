//! Numbers, text, enums, options and colours.

use egui::{Key, Modifiers, vec2};

use crate::{
    rig::{enemy, node},
    types::{Enemy, Loot, Mood},
};

#[test]
fn integers_are_exact() {
    let mut rig = enemy(r#"{"seed": 18446744073709551615, "debt": -9007199254740993}"#);
    assert_eq!([rig.shown("Seed"), rig.shown("Debt")], ["18446744073709551615", "-9007199254740993"]);
    rig.drag("Seed", 40.0);
    assert_eq!(rig.undo(), None);
    rig.drag("Seed", -40.0);
    assert_eq!(rig.loaded::<Enemy>("1").seed, u64::MAX - 8);
    rig.enter("Seed", "18446744073709551613");
    rig.enter("Debt", "-9223372036854775808");
    let loaded = rig.loaded::<Enemy>("1");
    assert_eq!((loaded.seed, loaded.debt), (u64::MAX - 2, i64::MIN));
}

#[test]
fn floats_keep_their_precision_and_need_not_be_finite() {
    let mut rig = enemy(r#"{"weight": 1}"#);
    for (typed, written) in [
        ("0.1234567890123", "0.1234567890123"),
        ("nan", r#""NaN""#),
        ("inf", r#""Infinity""#),
        ("-Infinity", r#""-Infinity""#),
        ("-0", "-0.0"),
        (" .5 ", "0.5"),
    ] {
        rig.enter("Weight", typed);
        assert_eq!(rig.written("1", "props/weight"), written);
        assert_eq!(rig.shown("Weight"), written.trim_matches('"'));
    }
    rig.enter("Aim Y", "NaN");
    assert_eq!(rig.written("1", "props/aim"), r#"[0, "NaN", 0]"#);
}

#[test]
fn what_is_no_number_of_the_type_is_refused_with_the_reason() {
    let mut rig = enemy("{}");
    for (field, typed) in
        [("Hp", "256"), ("Hp", "1.5"), ("Hp", "-1"), ("Aim X", "1e39"), ("Speed", "NaN"), ("Weight", "1,5")]
    {
        rig.enter(field, typed);
    }
    assert_eq!(rig.undo(), None);
    assert_eq!(rig.desk().warnings.len(), 6);
    assert_eq!(rig.desk().warnings[0], "Hp must be an integer from 0 to 255, not “256”.");
    assert_eq!(rig.desk().warnings[4], "Speed must be a number from 0 to 20, not “NaN”.");
}

#[test]
fn a_range_holds_what_is_typed_but_not_what_is_stored() {
    let mut rig = enemy(r#"{"speed": 500}"#);
    rig.click("Speed");
    rig.press(Key::Enter);
    assert_eq!((rig.shown("Speed"), rig.undo()), ("500".into(), None));
    rig.drag("Speed", -60.0);
    assert_eq!(rig.shown("Speed"), "496");
    rig.enter("Speed", "21");
    assert_eq!(rig.shown("Speed"), "20");
}

#[test]
fn a_drag_is_one_step_and_escape_takes_it_back() {
    let mut rig = enemy(r#"{"speed": 5.00}"#);
    let before = rig.text();
    rig.drag("Speed", 60.0);
    rig.drag("Speed", 60.0);
    assert_eq!(rig.shown("Speed"), "13");
    assert_eq!((rig.undo(), rig.shown("Speed")), (Some("Set Speed".into()), "9".into()));
    rig.undo();

    let held = rig.hold_and_move(rig.get("Speed").rect().center(), 60.0);
    assert_eq!(rig.loaded::<Enemy>("1").speed, 9.0);
    rig.press(Key::Escape);
    rig.harness.hover_at(held + vec2(20.0, 0.0));
    rig.button(held, false);
    assert_eq!((rig.text(), rig.undo()), (before, None));
}

#[test]
fn text_can_have_several_lines() {
    let mut rig = enemy("{}");
    rig.click("Taunt");
    rig.keys("Fee");
    rig.harness.key_press_modifiers(Modifiers::SHIFT, Key::Enter);
    rig.keys("fie");
    rig.press(Key::Enter);
    rig.click("Is boss");
    assert_eq!(rig.written("1", "props"), r#"{ "taunt": "Fee\nfie", "is_boss": true }"#);
}

#[test]
fn a_field_is_edited_under_the_name_that_the_file_has() {
    let mut rig = node(r#""type": "Monster", "props": {"life": 30}"#);
    let before = rig.text();
    assert_eq!(rig.shown("Hp"), "30");
    rig.enter("Hp", "31");
    assert_eq!(rig.text(), before.replace("30", "31"));
}

#[test]
fn reset_takes_the_field_out() {
    let mut rig = enemy(r#"{"hp": 3, "speed": 0.0}"#);
    assert!(!rig.has("Reset Speed"));
    rig.click("Reset Hp");
    assert_eq!(rig.written("1", "props"), r#"{ "speed": 0.0 }"#);
}

#[test]
fn a_label_shows_the_docs() {
    let mut rig = enemy("{}");
    rig.harness.hover_at(rig.get("Hp").rect().left_center() - vec2(60.0, 0.0));
    rig.harness.run_steps(30);
    assert!(rig.has("How much it can take.") && rig.has("props/hp"));
}

#[test]
fn a_variant_brings_its_fields() {
    let mut rig = enemy("{}");
    rig.choose("Mood", "Wary");
    rig.enter("Mood Value", "4");
    assert_eq!(rig.loaded::<Enemy>("1").mood, Mood::Wary(4));
    rig.choose("Mood", "Hunting");
    rig.enter("Mood Range", "12");
    rig.choose("Mood", "Hunting");
    assert_eq!(rig.loaded::<Enemy>("1").mood, Mood::Hunting { range: 12, howls: false });
    rig.choose("Mood", "Calm");
    assert_eq!(rig.written("1", "props/mood"), r#""Calm""#);
}

#[test]
fn changing_a_tag_changes_that_key_alone() {
    let mut rig = node(r#""type": "Light", "props": {"lightType": "Spot", "spotAngle": 0.30}"#);
    let before = rig.text();
    assert_eq!([rig.shown("Spot angle"), rig.shown("Range"), rig.shown("Shadow PCF kernel")], ["0.3", "10", "1"]);
    rig.choose("Light type", "Directional");
    assert_eq!(rig.text(), before.replace("Spot", "Directional"));
    assert_eq!(rig.shown("Range"), "50");
    assert!(!rig.has("Spot angle") && !rig.says("no such field"));
}

#[test]
fn an_option_is_switched_on_and_off() {
    let mut rig = enemy("{}");
    assert_eq!(rig.shown("Patience"), "None");
    rig.click("Has Patience");
    rig.enter("Patience", "NaN");
    assert!(rig.loaded::<Enemy>("1").patience.is_some_and(f32::is_nan));
    rig.click("Has Patience");
    assert_eq!(rig.loaded::<Enemy>("1").patience, None);

    rig.click("Has Armor");
    rig.enter("Armor Item", "mail");
    assert_eq!(rig.loaded::<Enemy>("1").armor, Some(Loot { item: "mail".into(), count: 0 }));
}

#[test]
fn a_colour_is_linear_and_looking_at_it_changes_nothing() {
    let mut rig = enemy(r#"{"tint": [0.2158605, 1, 0.0123456789, 1]}"#);
    assert_eq!(rig.shown("Tint"), "#80FF1D");
    rig.click("Tint");
    rig.press(Key::Escape);
    assert_eq!(rig.undo(), None);
    rig.click("Expand Tint");
    rig.enter("Tint Green", "4");
    assert_eq!(rig.written("1", "props/tint"), "[0.2158605, 4, 0.0123456789, 1]");
}

#[test]
fn picking_a_colour_is_one_step_and_keeps_its_brightness() {
    let mut rig = enemy(r#"{"tint": [8, 0, 0, 0.123456]}"#);
    rig.click("Tint");
    let square = rig.get("Tint").rect().center_bottom() + vec2(0.0, 90.0);
    let end = rig.hold_and_move(square, -40.0);
    rig.button(end, false);
    let [red, green, blue, alpha] = rig.loaded::<Enemy>("1").tint;
    assert!(red > 1.0 && green > 0.0 && green < red && blue == green, "{red} {green} {blue}");
    assert_eq!(alpha, 0.123456);
    assert_eq!([rig.undo(), rig.undo()], [Some("Set Tint".into()), None]);
}
