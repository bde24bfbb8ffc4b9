//! The messages of `locales/en.ftl` as an enum, which `build.rs` writes.

include!(concat!(env!("OUT_DIR"), "/message.rs"));
