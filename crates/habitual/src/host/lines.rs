//! Reads a JSON Lines file of any size in a small, fixed amount of memory.

use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::ops::ControlFlow;

use anyhow::Result;
use camino::Utf8Path;

/// A longer line is a tool's output or an image, and is skipped.
const MAX_LINE: usize = 8 << 20;

/// Calls `visit` with each line from byte `from` on, and where it starts. Returns where to go on next time.
pub fn read(
    path: &Utf8Path,
    from: u64,
    buffer: usize,
    mut visit: impl FnMut(&[u8], u64) -> ControlFlow<()>,
) -> Result<u64> {
    let mut file = fs_err::File::open(path)?;
    file.seek(SeekFrom::Start(from))?;
    let mut reader = BufReader::with_capacity(buffer, file);
    let (mut start, mut length, mut spilled) = (from, 0, Vec::new());
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            // The host may be in the middle of writing the last line.
            let is_whole = serde_json::from_slice::<serde::de::IgnoredAny>(&spilled).is_ok();
            return Ok(if is_whole && visit(&spilled, start).is_continue() { start + length as u64 } else { start });
        }
        let end = memchr::memchr(b'\n', chunk);
        let piece = &chunk[..end.map_or(chunk.len(), |end| end + 1)];
        let taken = piece.len();
        length += taken;
        if length > MAX_LINE {
            spilled.clear();
        } else if end.is_none() || length > taken {
            spilled.extend_from_slice(piece);
        }
        if end.is_some() {
            if length <= MAX_LINE && visit(if length > taken { &spilled } else { piece }, start).is_break() {
                return Ok(start);
            }
            spilled.clear();
            (start, length) = (start + length as u64, 0);
        }
        reader.consume(taken);
    }
}
