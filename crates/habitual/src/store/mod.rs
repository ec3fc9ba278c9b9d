//! Our files. Logs are appended to under one lock; everything else is replaced atomically.

pub mod activity;
pub mod apply;
pub mod claims;
pub mod files;
pub mod habits;
pub mod last_good;
pub mod ledger;
pub mod lock;
pub mod log;
pub mod preferences;
pub mod projects;
pub mod rules;
pub mod scopes;
pub mod settings;
pub mod slot;
pub mod snapshots;
pub mod state;
pub mod sync;
pub mod undo;
