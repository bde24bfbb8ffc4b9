//! What the server keeps in memory: a type for each subject.
//!
//! Each type has private fields, and states its invariants in its doc comment.
//! A subject never calls another. Its methods return what changed, and `service`
//! applies the effects on the other subjects. Nothing here waits, locks another
//! subject, runs SQL or reads a clock.

pub(crate) mod admission;
pub(crate) mod announcements;
pub(crate) mod games;
pub(crate) mod leaderboards;
pub(crate) mod list_readers;
pub(crate) mod load_shedder;
pub(crate) mod members;
pub(crate) mod offers;
pub(crate) mod peers;
pub(crate) mod players;
pub(crate) mod races;
pub(crate) mod remote_followers;
pub(crate) mod save_status;
pub(crate) mod sessions;
pub(crate) mod spare_places;
pub(crate) mod topics;
pub(crate) mod waker;
