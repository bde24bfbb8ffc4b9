//! The whole product: a server on a free loopback port, real SSH, and a terminal emulator.
//!
//! Tests that need other programs are ignored. `.ci/run` installs those and runs them.

mod admin;
mod bots;
mod clients;
mod cluster;
mod coach;
mod crashes;
mod daemon;
mod daily;
mod data;
mod faults;
mod limits;
mod linking;
mod players;
mod playing;
mod races;
mod screens;
mod support;
mod watching;
