//! The Inspector, driven by its labels as a person would.

mod collections;
mod in_editor;
mod links;
mod nodes;
mod prefabs;
mod rig;
mod several;
mod types;
mod unknown;
mod values;
