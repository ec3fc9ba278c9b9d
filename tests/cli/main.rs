//! The built binary, through its hooks and its command line, in a scratch home.
#![cfg(unix)]

mod capture;
mod conditions;
mod enforce;
mod faults;
mod friction;
mod guard;
mod habits;
mod manual;
mod packs;
mod prefs;
mod recall;
mod report;
mod review;
mod rules;
mod scan;
mod share;
mod sources;
mod store;
pub mod support;
mod sync;
mod upkeep;
