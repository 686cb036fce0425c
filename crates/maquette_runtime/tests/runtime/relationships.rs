//! A game's own Bevy relationships, as node types and as components.

use bevy_ecs::{prelude::*, reflect::AppTypeRegistry};
use bevy_reflect::Reflect;
use maquette_document::Edit;
use maquette_runtime::{ComponentType, NodeType};

use crate::support::*;

#[derive(Component, Reflect)]
#[relationship(relationship_target = Guards)]
struct Guarding(Entity);

#[derive(Component, Reflect)]
#[relationship_target(relationship = Guarding)]
struct Guards(Vec<Entity>);

/// Node 1 guards `target`, in each of the two ways, with the field that says so.
fn stages(target: u32) -> [(Stage, &'static str); 2] {
    let text = |data: &str| {
        let data = data.replace("TARGET", &format!(r#"{{"$node": {target}}}"#));
        format!(r#"{{"id": 0, "children": [{{"id": 1, {data}}}, {{"id": 2}}]}}"#)
    };
    let as_type = World::new().node(NodeType::<Guarding>::from_fields("Guard", "Guard"));
    let mut as_part = World::new().part(ComponentType::<Guarding>::from_fields("Guard"));
    as_part.get_resource_or_init::<AppTypeRegistry>().write().register::<Guards>();
    [
        (Stage::new(as_type, &text(r#""type": "Guard", "props": TARGET"#)), "props"),
        (Stage::new(as_part, &text(r#""components": [{"type": "Guard", "data": TARGET}]"#)), "components/Guard"),
    ]
}

#[test]
fn a_relationship_gets_its_other_side_and_follows_edits() {
    for (mut stage, field) in stages(2) {
        assert_eq!(stage.get::<Guards>("2").0, [stage.find("1")]);
        stage.check_save(&[]);
        stage.edit("1", |node| Edit::set(node, field, json(r#"{"$node": 0}"#)));
        assert_eq!(stage.get::<Guards>("0").0, [stage.find("1")]);
        assert!(!stage.has::<Guards>("2"));
    }
}

#[test]
fn a_relationship_that_bevy_refuses_stays_in_the_file_until_it_has_a_target() {
    for (mut stage, field) in stages(99).into_iter().chain(stages(1)) {
        assert!(!stage.has::<Guarding>("1"));
        stage.check_save(&[]);
        stage.edit("1", |node| Edit::set(node, field, json(r#"{"$node": 2}"#)));
        assert_eq!(stage.get::<Guards>("2").0, [stage.find("1")]);
    }
}

#[test]
fn a_relationship_that_the_game_ends_is_saved_as_ended() {
    for (mut stage, _) in stages(2) {
        stage.entity("1").remove::<Guarding>();
        stage.save();
        assert!(!stage.text().contains("Guard"), "{}", stage.text());
    }
}
