//! The whole product: a server on a free loopback port, real SSH, and a terminal emulator.
//!
//! Tests that need other programs are ignored. `.ci/run` installs those and runs them.

mod admin;
mod bots;
mod clients;
mod clock;
mod cluster;
mod coach;
mod crashes;
mod daemon;
mod daily;
mod data;
mod faults;
mod keys;
mod languages;
mod limits;
mod linking;
mod look;
mod members;
mod mouse;
mod names;
mod news;
mod own_data;
mod plain;
mod players;
mod playing;
mod profiles;
mod puzzles;
mod races;
mod random_input;
mod ratings;
mod releases;
mod restarts;
mod rivals;
mod rooms;
mod screens;
mod settings;
mod site_text;
mod slow_links;
mod speed;
mod support;
mod suspects;
mod undoing;
mod watching;
mod way_in;
mod web;
