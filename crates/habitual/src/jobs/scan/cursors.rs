//! How far each of the host's files has been read for one project.

use std::collections::BTreeMap;
use std::io::{Read, Seek, SeekFrom};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::engine::activity::Prompts;
use habitual_core::event::Time;
use habitual_core::event::text::short_hash;
use serde::{Deserialize, Serialize};

use crate::site::Site;
use crate::store::files;

#[derive(Default, Serialize, Deserialize)]
pub struct Cursors {
    files: BTreeMap<Utf8PathBuf, Cursor>,
    #[serde(skip)]
    has_moved: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cursor {
    pub offset: u64,
    /// Messages from before this were passed over.
    pub since: Time,
    /// A hash of the bytes before the offset, to notice a file that was rewritten.
    landmark: Option<String>,
    /// The counts stand here, so that they are saved in one step with the offset and nothing counts twice.
    pub days: Vec<Prompts>,
}

impl Cursors {
    pub fn load(site: &Site) -> Result<Self> {
        Ok(files::read_json(&site.project_store().join("scan.json"))?.unwrap_or_default())
    }

    pub fn save(&self, site: &Site) -> Result<()> {
        files::write_json(&site.project_store().join("scan.json"), self)
    }

    /// The counts of prompts, a list for each file.
    pub fn days(&self) -> Vec<&[Prompts]> {
        self.files.values().map(|cursor| &cursor.days[..]).collect()
    }

    /// Whether this scan has read nothing.
    pub fn is_empty(&self) -> bool {
        !self.has_moved
    }

    /// Where to go on. A file is read again if it was rewritten, or if this scan reaches further back.
    pub fn resume(&self, path: &Utf8Path, size: u64, since: Time) -> Cursor {
        let still_holds = |cursor: &&Cursor| {
            cursor.since <= since && (cursor.offset == size || cursor.landmark == landmark(path, cursor.offset))
        };
        self.files.get(path).filter(still_holds).cloned().unwrap_or(Cursor { since, ..Cursor::default() })
    }

    pub fn advance(&mut self, path: &Utf8Path, cursor: Cursor, offset: u64) {
        self.has_moved |= offset != cursor.offset;
        self.files.insert(path.into(), Cursor { offset, landmark: landmark(path, offset), ..cursor });
    }
}

fn landmark(path: &Utf8Path, offset: u64) -> Option<String> {
    let mut bytes = vec![0; offset.min(512) as usize];
    let mut file = std::fs::File::open(path).ok()?;
    file.seek(SeekFrom::Start(offset - bytes.len() as u64)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
    Some(short_hash(bytes))
}
