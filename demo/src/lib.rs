//! A small game built with Maquette.
