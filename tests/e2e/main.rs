//! The whole product: a server on a free loopback port, real SSH, and a terminal emulator.
//!
//! The folders are the subjects of the code. `terminal` has what all screens share, and `cluster`
//! tries each subject across servers. Tests that need other programs are ignored. `.ci/run`
//! installs those and runs them.

mod accounts {
    mod linking;
    mod names;
    mod own_data;
    mod players;
}
mod play {
    mod bots;
    mod daily;
    mod plain;
    mod playing;
    mod watching;
}
mod rankings {
    mod profiles;
    pub mod speed;
}
mod races {
    mod events;
    mod fairness;
    pub mod formats;
    mod leagues;
    pub mod racing;
    pub mod ratings;
    pub mod rivals;
    mod rooms;
}
mod friends {
    mod news;
}
mod coaching {
    mod hints;
    mod puzzles;
    mod reviews;
}
mod moderation {
    pub mod access;
    mod admin;
    mod admin_access;
    mod members;
    mod people;
    mod site_text;
    mod suspects;
    mod undoing;
}
mod site {
    mod backups;
    mod clock;
    mod crashes;
    mod daemon;
    pub mod data;
    mod faults;
    mod host_key;
    mod limits;
    mod restarts;
    mod restoring;
    mod settings;
    mod stopping;
}
mod terminal {
    mod clients;
    mod keys;
    mod languages;
    mod look;
    mod mouse;
    mod random_input;
    mod slow_links;
    mod stray_keys;
}

mod cluster;
mod releases;
mod screens;
mod support;
mod web;
