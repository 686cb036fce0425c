//! Scenes as assets, in a headless app that reads real files.

#![cfg(test)]

mod baked;
mod demo_schema;
mod handles;
mod loading;
mod log;
mod prefabs;
mod reload;
mod saving;
mod spawning;
mod support;
