//! The programs that the user runs most, from the history files of their shells.

use habitual_core::event::Time;
use habitual_core::habits::shell_history::{Format, count, is_telling};

use crate::env;
use crate::store::files;

const HISTORIES: [(&str, Format); 8] = [
    (".bash_history", Format::Posix),
    (".zsh_history", Format::Posix),
    (".zhistory", Format::Posix),
    (".histfile", Format::Posix),
    (".config/zsh/.zsh_history", Format::Posix),
    (".local/share/fish/fish_history", Format::Fish),
    (".local/share/powershell/PSReadLine/ConsoleHost_history.txt", Format::PowerShell),
    ("AppData/Roaming/Microsoft/Windows/PowerShell/PSReadLine/ConsoleHost_history.txt", Format::PowerShell),
];
/// Of a longer history only the end is read.
const MAX_BYTES: u64 = 16 << 20;
const MIN_RUNS: f32 = 4.5;

/// Only names of programs that exist: a password typed at the wrong moment is a first word too.
pub fn programs(now: Time) -> Vec<String> {
    let Some(home) = env::home() else { return Vec::new() };
    let mut paths: Vec<_> = HISTORIES.iter().map(|(path, format)| (home.join(path), *format)).collect();
    paths.extend(
        env::shell_history()
            .filter(|path| paths.iter().all(|(known, _)| known != path))
            .map(|path| (path, Format::Posix)),
    );
    let read = |(path, format): (camino::Utf8PathBuf, Format)| {
        let modified = path.metadata().ok().filter(|found| found.is_file())?.modified().ok()?;
        Some((
            String::from_utf8_lossy(&files::read_tail(&path, MAX_BYTES).ok()?).into_owned(),
            format,
            Time::from(modified),
        ))
    };
    let histories: Vec<_> = paths.into_iter().filter_map(read).collect();
    let mut runs = Default::default();
    histories.iter().for_each(|(text, format, modified)| count(text, *format, *modified, now, &mut runs));
    let mut frequent: Vec<_> =
        runs.into_iter().filter(|(program, runs)| *runs >= MIN_RUNS && is_telling(program)).collect();
    frequent.sort_by_key(|(program, runs)| (std::cmp::Reverse(runs.round() as u32), *program));
    frequent
        .into_iter()
        .map(|(program, _)| program)
        .filter(|program| which::which(program).is_ok())
        .take(12)
        .map(String::from)
        .collect()
}
