//! A small value that hooks change often: the last line of a log.
//!
//! Replacing a file makes the file system flush it, which takes longer than a hook may. Appending does not.

use anyhow::Result;
use camino::Utf8PathBuf;
use habitual_core::event::keep_latest;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::lock::Lock;
use super::log::{self, Log};
use crate::site::Site;

const USUAL_SIZE: u64 = 4 << 10;
/// At this length the older values are dropped.
const MAX_LENGTH: u64 = 32 << 10;

pub struct Slot<'a, T>(Log<'a, T>);

impl<'a, T: Serialize + DeserializeOwned + Default + Clone + PartialEq> Slot<'a, T> {
    pub fn new(site: &'a Site, path: Utf8PathBuf) -> Self {
        Self(Log::new(site, path))
    }

    /// The latest value that can be read.
    pub fn get(&self) -> T {
        let latest = |most| log::lines(&self.0.tail(most).ok()?).rev().find_map(log::decode);
        latest(USUAL_SIZE).or_else(|| (self.0.length() > USUAL_SIZE).then(|| latest(u64::MAX))?).unwrap_or_default()
    }

    /// Stores the value if `change` changes it. It is tried without the lock first, so it may run twice.
    pub fn update<R>(&self, mut change: impl FnMut(&mut T) -> R) -> Result<R> {
        let seen = self.get();
        let mut value = seen.clone();
        let mut result = change(&mut value);
        if value == seen {
            return Ok(result);
        }
        let _lock = Lock::to_append(self.0.site)?;
        let current = self.get();
        if current != seen {
            value = current;
            result = change(&mut value);
        }
        let before = self.0.length();
        let after = self.0.append(&[value])?;
        // A large value must not bring a rewrite with every change.
        if after > MAX_LENGTH.max(after.saturating_sub(before) * 20) {
            self.0.rewrite(|values| keep_latest(values, 1))?;
        }
        Ok(result)
    }
}
