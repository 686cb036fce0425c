//! All that surrounds the panels: the dock, menus, shortcuts, pickers, dialogs and notices.

mod dialogs;
mod dock;
mod entries;
mod menus;
mod notices;
mod path_prompt;
mod picker;
mod shortcuts;
mod status;

pub(crate) use dialogs::Dialog;
pub(crate) use dock::{Dock, Layout, Tab};
pub(crate) use entries::{add_entries, palette_entries};
pub(crate) use menus::{command_items, menu_bar};
pub(crate) use notices::Notices;
pub(crate) use path_prompt::PathPrompt;
pub(crate) use picker::Picker;
pub(crate) use shortcuts::take_shortcuts;
pub(crate) use status::status_bar;
