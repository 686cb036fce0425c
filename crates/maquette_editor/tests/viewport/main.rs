//! The Viewport, driven by mouse and keys in the whole editor. A stand-in for the renderer takes models for cubes.

#![cfg(test)]

mod camera;
mod gizmo;
mod picking;
mod rig;
