//! Turning key presses into commands.

use egui::{Context, Event, Key, Modifiers};

use crate::Command;

/// The commands whose keys mean nothing in a text field. They finish the typing, so that what was typed counts.
const WHILE_TYPING: [Command; 6] =
    [Command::Save, Command::SaveAs, Command::SaveAll, Command::Play, Command::Stop, Command::Quit];

fn command_of(key: Key, modifiers: Modifiers) -> Option<Command> {
    let has_it = |command: &Command| {
        command.shortcuts().iter().any(|own| own.logical_key == key && modifiers.matches_exact(own.modifiers))
    };
    Command::ALL.iter().copied().find(has_it)
}

/// Takes the presses that are shortcuts out of this frame's input, and gives their commands. Call it before drawing.
pub(crate) fn take_shortcuts(ctx: &Context) -> Vec<Command> {
    let (is_typing, mut commands) = (ctx.text_edit_focused(), Vec::new());
    ctx.input_mut(|input| {
        input.events.retain(|event| {
            // Some hosts send the key, some the clipboard's event, and some both.
            let (command, is_repeat) = match *event {
                Event::Key { key, modifiers, pressed: true, repeat, .. } => (command_of(key, modifiers), repeat),
                Event::Copy => (Some(Command::Copy), false),
                Event::Cut => (Some(Command::Cut), false),
                _ => return true,
            };
            let Some(command) = command.filter(|command| !is_typing || WHILE_TYPING.contains(command)) else {
                return true;
            };
            if matches!(command, Command::Undo | Command::Redo) || !(is_repeat || commands.contains(&command)) {
                commands.push(command);
            }
            false
        });
    });
    if is_typing && !commands.is_empty() {
        ctx.memory_mut(egui::Memory::stop_text_input);
    }
    commands
}
