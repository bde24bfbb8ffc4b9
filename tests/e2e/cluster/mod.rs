//! Several server processes on one PostgreSQL, with NATS and without.

mod competing;
mod faults;
mod sharing;
mod upgrades;
