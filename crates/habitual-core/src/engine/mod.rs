//! What joins the subjects: the queue, the brief, changes and their confirmation, replays.

pub mod activity;
pub mod block;
pub mod brief;
pub mod bundle;
pub mod capture;
pub mod change;
pub mod contradictions;
pub mod instructions;
pub mod ledger;
pub mod measure;
pub mod observations;
pub mod proposal;
pub mod queue;
pub mod replay;
pub mod report;
pub mod review;
mod taste;
