//! The `maquette` binary, run as a person or a script runs it.

#![cfg(test)]

mod bake;
mod check;
mod codes;
mod days_work;
mod editing;
#[cfg(unix)]
mod faults;
mod files;
#[cfg(unix)]
mod manual;
mod prefabs;
mod project;
mod saved_by_people;
#[cfg(unix)]
mod strangers;
mod support;
mod tree;
