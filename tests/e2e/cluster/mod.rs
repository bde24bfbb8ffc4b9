//! Several server processes on one PostgreSQL, with NATS and without.

mod faults;
mod sharing;
mod upgrades;
