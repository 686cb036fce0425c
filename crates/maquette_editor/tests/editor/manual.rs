//! The manual's table of commands is the editor's own.

use egui::ModifierNames;
use maquette_editor::Command;

#[test]
fn the_manual_lists_every_command_with_its_keys() {
    let row = |command: &Command| {
        let keys: Vec<_> =
            command.shortcuts().iter().map(|keys| format!("`{}`", keys.format(&ModifierNames::NAMES, false))).collect();
        format!("| {} | {} | {} |\n", command.label(), keys.join(", "), command.help())
    };
    let table: String = Command::ALL.iter().map(row).collect();
    let manual = include_str!("../../../../docs/editor.md").replace('\r', "");
    assert!(manual.contains(&format!("|---|---|---|\n{table}\n")), "docs/editor.md must have this table:\n{table}");
}
