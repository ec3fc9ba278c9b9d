//! The one lock on the store. It is held for microseconds by a hook, and never while waiting for a person.

use std::cell::Cell;
use std::fs::{File, TryLockError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::files;
use crate::site::Site;

/// For appending. After this a hook appends without the lock, which is better than losing what the user said.
const SHORT_WAIT: Duration = Duration::from_secs(2);
const LONG_WAIT: Duration = Duration::from_secs(20);

thread_local! {
    static IS_HELD: Cell<bool> = const { Cell::new(false) };
}

/// Taking it again while holding it does nothing.
pub struct Lock(Option<File>);

impl Lock {
    /// For reading a file and then replacing it.
    pub fn to_change(site: &Site) -> Result<Self> {
        match Self::take(site, LONG_WAIT)? {
            Some(lock) => Ok(lock),
            None => bail!("another habitual process has held {} for too long", site.store().join("lock")),
        }
    }

    pub fn to_append(site: &Site) -> Result<Self> {
        Ok(Self::take(site, SHORT_WAIT)?.unwrap_or(Self(None)))
    }

    fn take(site: &Site, patience: Duration) -> Result<Option<Self>> {
        if IS_HELD.get() {
            return Ok(Some(Self(None)));
        }
        let (file, start) = (files::open_to_append(&site.store().join("lock"))?, Instant::now());
        loop {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) if start.elapsed() > patience => return Ok(None),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_micros(200) + start.elapsed() / 20),
                // Some network file systems have no locks, and must still work.
                Ok(()) | Err(TryLockError::Error(_)) => break,
            }
        }
        IS_HELD.set(true);
        Ok(Some(Self(Some(file))))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.0.is_some() {
            IS_HELD.set(false);
        }
    }
}
