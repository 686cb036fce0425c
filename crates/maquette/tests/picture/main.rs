//! What the built-in types look like. These tests need a GPU or a software renderer, so they are ignored unless
//! asked for. Run them one at a time: `-- --include-ignored --test-threads 1`.

#![cfg(test)]

mod cameras;
mod lights;
mod models;
mod stage;
