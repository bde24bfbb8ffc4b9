//! Several server processes on one PostgreSQL, with NATS and without.

mod community;
mod competing;
mod connections;
mod crowds;
mod events;
mod faults;
mod secrets;
mod sharing;
mod upgrades;
