//! A JSON Lines file that is only appended to, except when it is tidied.

use std::io::{Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::files::{self, Access};
use super::lock::Lock;
use crate::site::Site;

/// Each line starts with its format version.
const OPENING: &[u8] = br#"{"v":1,"#;

pub struct Log<'a, T> {
    pub site: &'a Site,
    pub path: Utf8PathBuf,
    record: PhantomData<T>,
}

pub struct Contents<T> {
    pub records: Vec<T>,
    /// How many lines could not be read.
    pub damaged: usize,
    /// Lines from a newer release, which we carry along unread.
    newer: Vec<u8>,
}

impl<'a, T: Serialize + DeserializeOwned> Log<'a, T> {
    pub fn new(site: &'a Site, path: Utf8PathBuf) -> Self {
        Self { site, path, record: PhantomData }
    }

    /// All of the records are stored, or none. Returns the file's new length.
    pub fn append(&self, records: &[T]) -> Result<u64> {
        if records.is_empty() {
            return Ok(0);
        }
        let mut lines = encode(records)?;
        let _lock = Lock::to_append(self.site)?;
        let mut file = files::open_to_append(&self.path)?;
        let length = file.seek(SeekFrom::End(0))?;
        if length == 0 {
            super::projects::note_new_file(self.site, &self.path)?;
        }
        // A writer that was killed leaves half a line, which must not swallow ours.
        let mut last = [b'\n'];
        if length > 0 {
            file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last))?;
        }
        if last != *b"\n" {
            lines.insert(0, b'\n');
        }
        file.write_all(&lines)
            .inspect_err(|_| drop(file.set_len(length)))
            .with_context(|| format!("cannot write {}", self.path))?;
        Ok(length + lines.len() as u64)
    }

    pub fn read(&self) -> Result<Contents<T>> {
        let mut contents = Contents { records: Vec::new(), damaged: 0, newer: Vec::new() };
        for line in lines(&self.tail(u64::MAX)?) {
            match decode(line) {
                Some(record) => contents.records.push(record),
                None if is_newer(line) => contents.newer.extend([line, b"\n"].concat()),
                None => contents.damaged += 1,
            }
        }
        Ok(contents)
    }

    /// What a hook can afford to read, however long the file is.
    pub fn tail(&self, most: u64) -> Result<Vec<u8>> {
        files::read_tail(&self.path, most)
    }

    pub fn length(&self) -> u64 {
        self.path.metadata().map_or(0, |metadata| metadata.len())
    }

    /// Replaces the records with what `tidy` leaves of them. A damaged file is first copied aside; returns where.
    pub fn rewrite(&self, tidy: impl FnOnce(&mut Vec<T>)) -> Result<Option<Utf8PathBuf>> {
        if self.length() == 0 {
            return Ok(None);
        }
        let _lock = Lock::to_change(self.site)?;
        let Contents { mut records, damaged, newer } = self.read()?;
        let count = records.len();
        tidy(&mut records);
        let aside = (damaged > 0).then(|| files::aside(&self.path));
        if let Some(aside) = &aside {
            fs_err::copy(&self.path, aside)?;
        }
        if aside.is_some() || records.len() != count {
            files::replace(&self.path, &[newer, encode(&records)?].concat(), Access::Private)?;
        }
        Ok(aside)
    }
}

pub fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split(|byte| *byte == b'\n').filter(|line| !line.trim_ascii().is_empty())
}

pub fn decode<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    serde_json::from_slice(line).ok().filter(|_| line.starts_with(OPENING) || !is_newer(line))
}

fn is_newer(line: &[u8]) -> bool {
    serde_json::from_slice::<serde_json::Value>(line)
        .is_ok_and(|record| record["v"].as_u64() > Some(files::VERSION.into()))
}

pub fn encode<T: Serialize>(records: &[T]) -> Result<Vec<u8>> {
    let mut lines = Vec::new();
    for record in records {
        lines.extend([OPENING, &serde_json::to_vec(record)?[1..], b"\n"].concat());
    }
    Ok(lines)
}
