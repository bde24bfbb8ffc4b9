//! Several server processes on one PostgreSQL, with NATS and without.

mod community;
mod competing;
mod faults;
mod sharing;
mod upgrades;
