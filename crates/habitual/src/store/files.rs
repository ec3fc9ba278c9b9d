//! Reading and replacing whole files.

use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use crate::project::real;

/// No rules, settings or instruction file comes near this.
const MAX_SIZE: u64 = 16 << 20;
/// The format of our internal files.
pub const VERSION: u32 = 1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Access {
    /// Only the user can read it.
    Private,
    Ordinary,
}

/// `None` if there is no such file.
pub fn read(path: &Utf8Path) -> Result<Option<Vec<u8>>> {
    let metadata = match fs_err::metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        other => other?,
    };
    // A pipe or a device would never end.
    ensure!(metadata.is_file(), "{path} is not a regular file");
    ensure!(metadata.len() <= MAX_SIZE, "{path} is larger than {} MB", MAX_SIZE >> 20);
    Ok(Some(fs_err::read(path)?))
}

/// The whole lines among the last `most` bytes. A missing file has none.
pub fn read_tail(path: &Utf8Path, most: u64) -> Result<Vec<u8>> {
    let mut file = match fs_err::File::open(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(Vec::new()),
        other => other?,
    };
    let length = file.metadata()?.len();
    let start = file.seek(SeekFrom::Start(length.saturating_sub(most)))?;
    let mut bytes = Vec::with_capacity((length - start) as usize);
    file.take(length - start).read_to_end(&mut bytes)?;
    if start > 0 {
        bytes.drain(..memchr::memchr(b'\n', &bytes).unwrap_or(bytes.len()));
    }
    Ok(bytes)
}

/// The text without its byte-order mark.
pub fn read_text(path: &Utf8Path) -> Result<Option<String>> {
    read(path)?.map(|bytes| decode(&bytes).map_err(|error| anyhow!("{path} is {error}"))).transpose()
}

pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!is_malformed, "not valid {}; save it as UTF-8", encoding.name());
    Ok(text.into_owned())
}

/// The text byte for byte, for a file that we are going to change a part of.
pub fn read_exactly(path: &Utf8Path) -> Result<Option<String>> {
    read(path)?.map(String::from_utf8).transpose().with_context(|| format!("{path} is not UTF-8; save it as UTF-8"))
}

/// An internal file. One that is damaged is set aside, and one of a newer version is refused.
pub fn read_json<T: DeserializeOwned>(path: &Utf8Path) -> Result<Option<T>> {
    #[derive(serde::Deserialize)]
    struct Header {
        version: u32,
    }
    let Some(bytes) = read(path)? else { return Ok(None) };
    if let Ok(Header { version }) = serde_json::from_slice(&bytes)
        && version > VERSION
    {
        bail!("{path}: format version {version} needs a newer habitual");
    }
    match serde_json::from_slice(&bytes) {
        Ok(value) => Ok(Some(value)),
        Err(_) => Ok(fs_err::rename(path, aside(path)).map(|()| None)?),
    }
}

pub fn write_json(path: &Utf8Path, value: &impl Serialize) -> Result<()> {
    replace(path, versioned(value)?.as_bytes(), Access::Private)
}

/// The text of an internal file.
pub fn versioned(value: &impl Serialize) -> Result<String> {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        version: u32,
        #[serde(flatten)]
        value: &'a T,
    }
    Ok(serde_json::to_string(&Versioned { version: VERSION, value })?)
}

/// Where a damaged file is kept.
pub fn aside(path: &Utf8Path) -> Utf8PathBuf {
    format!("{path}.{}.damaged", chrono::Utc::now().format("%Y%m%dT%H%M%S%3f")).into()
}

pub fn replace(path: &Utf8Path, content: &[u8], access: Access) -> Result<()> {
    Staged::new(path, content, access)?.commit()
}

/// New content that is safely on disk, and not yet in its place.
pub struct Staged {
    file: NamedTempFile,
    target: Utf8PathBuf,
}

impl Staged {
    /// A link stays a link, and an existing file keeps its permissions.
    pub fn new(path: &Utf8Path, content: &[u8], access: Access) -> Result<Self> {
        let target = real(path);
        let existing = target.metadata().ok().map(|metadata| metadata.permissions());
        ensure!(!existing.as_ref().is_some_and(std::fs::Permissions::readonly), "{path} is read-only");
        let stage = || {
            let folder = target.parent().context("it has no folder")?;
            create_folder(folder, access)?;
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if access == Access::Private {
                0o600
            } else {
                0o666
            }));
            let mut file = builder.prefix(".habitual-").tempfile_in(folder)?;
            existing.into_iter().try_for_each(|permissions| file.as_file().set_permissions(permissions))?;
            file.as_file_mut().write_all(content)?;
            file.as_file().sync_all()?;
            anyhow::Ok(file)
        };
        Ok(Self { file: stage().with_context(|| format!("cannot write {path}"))?, target })
    }

    pub fn commit(self) -> Result<()> {
        self.file.persist(&self.target).map(drop).with_context(|| format!("cannot replace {}", self.target))
    }
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn create_folder(folder: &Utf8Path, access: Access) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, if access == Access::Private { 0o700 } else { 0o777 });
    builder.recursive(true).create(folder)
}

/// Opens a private file for appending, and makes it and its folder if need be.
pub fn open_to_append(path: &Utf8Path) -> Result<std::fs::File> {
    let mut options = std::fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let options = options.read(true).append(true).create(true);
    let opened = match (options.open(path), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
            create_folder(folder, Access::Private).and_then(|()| options.open(path))
        }
        (other, _) => other,
    };
    opened.with_context(|| format!("cannot write {path}"))
}

/// The files anywhere below `folder`.
pub fn below(folder: &Utf8Path) -> impl Iterator<Item = Utf8PathBuf> + use<> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).filter_map(|entry| entry.into_path().try_into().ok())
}

pub fn remove_older_than(folder: &Utf8Path, age: std::time::Duration) {
    let is_old = |path: &Utf8PathBuf| {
        path.metadata()
            .and_then(|found| found.modified())
            .is_ok_and(|time| time.elapsed().is_ok_and(|since| since > age))
    };
    // Another conversation may be doing the same.
    below(folder).filter(is_old).for_each(|path| _ = std::fs::remove_file(path));
}
