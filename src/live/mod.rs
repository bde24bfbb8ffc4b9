//! What the server keeps in memory.
//!
//! The [`Core`] holds play, which changes with every move. The [`Directory`] holds what is mostly
//! read, such as names and bans. Each has one private lock, and its methods return copies, so no
//! caller can hold a lock or reach a field. The core may use the directory while it holds its own
//! lock, and the directory never calls the core. Nothing here waits, runs SQL or reads a clock.

pub(crate) mod admission;
mod core;
mod directory;
pub(crate) mod load_shedder;
pub(crate) mod waker;

pub(crate) use self::core::events::StoredSite;
pub(crate) use self::core::offers::ShownOffer;
pub(crate) use self::core::play::{Lease, LeaseStatus, PlayError, Reopened};
pub(crate) use self::core::players::{Arrival, Registration};
pub(crate) use self::core::races::Engagement;
pub(crate) use self::core::rankings::{Leaderboards, Rows};
pub(crate) use self::core::saves::{MoveSafety, SaveResult, UnsavedRow};
pub(crate) use self::core::sessions::{LookUpFirst, NewSession, Overview, SessionInfo};
pub(crate) use self::core::topics::{Audience, Round, SubscriptionId};
pub(crate) use self::core::watching::{MAX_LISTED, MAX_LIVE_LIST_AGE, WatchedGame};
pub(crate) use self::core::{Chore, Core, Health};
pub(crate) use self::directory::settings::{CheckedSettings, ServerSettings};
pub(crate) use self::directory::{Directory, Hidden, Stranger};
