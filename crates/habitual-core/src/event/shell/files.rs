//! The files that common programs read and write, going by their arguments.

use camino::Utf8PathBuf;

use super::WriteKind::{Append, Modify, Remove, Replace};
use super::arguments::Arguments;
use super::{Command, Write, WriteKind, limits, options, patch, paths, sed};
use crate::event::paths::base_name;

impl Write {
    pub(super) fn new(path: Utf8PathBuf, kind: WriteKind) -> Self {
        Self { path, kind, text: None, from: None }
    }
}

pub fn add_effects(command: &mut Command, arguments: &Arguments) {
    let operands = arguments.operands.as_slice();
    let after_first = operands.get(1..).unwrap_or_default();
    let values = |options| arguments.values(options).collect::<Vec<_>>();
    // The first operand is a pattern or a script, unless one of these options gives it.
    let files_unless = |options| if arguments.has(options) { operands } else { after_first };
    match options::family(arguments.program) {
        "cat" | "tac" | "nl" | "head" | "tail" | "less" | "more" | "bat" | "cut" | "paste" | "column" | "rev"
        | "wc" | "diff" | "cmp" | "comm" | "strings" | "xxd" | "od" | "hexdump" | "base64" | "zcat" | "fold" | "vi"
        | "vim" | "view" | "nano" | "uniq" => command.read(operands),
        "source" | "." => command.read(&operands[..operands.len().min(1)]),
        "sort" => {
            command.read(operands);
            command.write(&values("-o --output"), Replace, None);
        }
        "rg" if arguments.has("--files") => {}
        "grep" | "rg" | "ag" => {
            command.read(&values("-f --file"));
            command.read(files_unless("-e -f --regexp --file"));
        }
        "jq" | "yq" => {
            command.read(&values("-f --from-file --slurpfile --rawfile"));
            let files =
                if matches!(operands, ["e" | "eval", _, ..]) { &operands[2..] } else { files_unless("-f --from-file") };
            command.edit(files, arguments.has("-i --inplace --in-place"), None);
        }
        "awk" => {
            let files: Vec<&str> =
                files_unless("-f --file").iter().copied().filter(|word| !word.contains('=')).collect();
            command.edit(&files, values("-i --include").contains(&"inplace"), None);
        }
        "sed" => {
            // On macOS, `-i` takes a suffix, which is mostly empty.
            let suffix = usize::from(arguments.has("-i") && matches!(operands.first(), Some(&("" | ".bak"))));
            let inline = usize::from(!arguments.has("-e -f --expression --file"));
            let (script, files) = operands[suffix..].split_at(inline.min(operands.len() - suffix));
            let text = sed::inserted(arguments.values("-e --expression").chain(script.iter().copied()));
            command.edit(files, arguments.has("-i --in-place"), text.as_deref());
        }
        "perl" | "ruby" if arguments.before(0, "-i -p -n").next().is_some() => {
            let text = sed::inserted(arguments.values("-e -E").filter(|script| script.starts_with('s')));
            command.edit(files_unless("-e -E"), arguments.has("-i"), text.as_deref());
        }
        "sd" => command.write(operands.get(2..).unwrap_or_default(), Modify, operands.get(1).copied()),
        "tee" | "sponge" => {
            let text = Some(command.input.clone()).filter(|input| !input.is_empty());
            command.write(operands, if arguments.has("-a --append") { Append } else { Replace }, text.as_deref());
        }
        "rm" | "rmdir" | "unlink" | "shred" | "trash" | "rimraf" => command.write(operands, Remove, None),
        "touch" | "truncate" | "dos2unix" | "unix2dos" => command.write(operands, Modify, None),
        "chmod" if arguments.has("-x -w -r --reference") => command.write(operands, Modify, None),
        "chmod" | "chown" | "chgrp" => command.write(after_first, Modify, None),
        "install" if arguments.has("-d --directory") => {}
        "rsync" if arguments.has("-n --dry-run") => {}
        "ln" if operands.len() == 1 && !arguments.has("-t") => command.transfer(&[operands[0], "./"], arguments),
        "cp" | "mv" | "ln" | "install" | "rsync" | "scp" => command.transfer(operands, arguments),
        "dd" => {
            let keyed = |key: &str| operands.iter().filter_map(|word| word.strip_prefix(key)).collect::<Vec<_>>();
            command.read(&keyed("if="));
            command.write(&keyed("of="), Replace, None);
        }
        "curl" => {
            let sent = arguments.values("-d -F --data --data-binary --json --form");
            command.read(&sent.filter_map(attached_file).collect::<Vec<_>>());
            command.read(&values("-T --upload-file"));
            command.write(&values("-o --output"), Replace, None);
            if arguments.has("-O --remote-name") {
                command.write(&operands.iter().map(|url| base_name(url)).collect::<Vec<_>>(), Replace, None);
            }
        }
        "wget" => command.write(&values("-O --output-document"), Replace, None),
        "tar" if arguments.has("-x --extract") || operands.first().is_some_and(|mode| mode.starts_with('x')) => {
            command.fill(&values("-C --directory"));
        }
        "tar" if arguments.has("-c --create") => command.write(&values("-f --file"), Replace, None),
        "unzip" => command.fill(&values("-d")),
        "patch" if arguments.has("--dry-run") => {}
        "patch" if operands.is_empty() => command.apply_input(),
        "patch" => command.write(&operands[..1], Modify, None),
        "gh" | "glab" if operands.first() == Some(&"api") => {
            command.read(&values("--input"));
            command.read(&arguments.values("-F --field").filter_map(attached_file).collect::<Vec<_>>());
        }
        "gh" | "glab" => command.read(&values("-F --body-file --notes-file")),
        "git" => git(command, arguments),
        "gzip" | "gunzip" | "pigz" | "unpigz" => compress(command, arguments, ".gz"),
        "bzip2" | "bunzip2" => compress(command, arguments, ".bz2"),
        "xz" | "unxz" => compress(command, arguments, ".xz"),
        "lzma" | "unlzma" => compress(command, arguments, ".lzma"),
        "zstd" | "unzstd" => compress(command, arguments, ".zst"),
        "brotli" => compress(command, arguments, ".br"),
        _ => command.write(formatted(arguments).unwrap_or_default(), Modify, None),
    }
}

/// The files and folders named to a formatter that works in place. `None` for any other command.
pub fn formatted<'a>(arguments: &'a Arguments) -> Option<&'a [&'a str]> {
    let operands = arguments.operands.as_slice();
    let (in_place, targets) = match (arguments.program, operands) {
        ("prettier" | "gofmt" | "gofumpt" | "goimports" | "shfmt", _) => (arguments.has("-w --write"), operands),
        ("eslint" | "stylelint", _) => (arguments.has("--fix"), operands),
        ("clang-format", _) => (arguments.has("-i"), operands),
        ("black" | "rustfmt" | "isort", _) => (!arguments.has("--check --check-only --diff"), operands),
        ("ruff", ["format", rest @ ..]) => (!arguments.has("--check --diff"), rest),
        ("ruff", ["check", rest @ ..]) => (arguments.has("--fix --fix-only") && !arguments.has("--diff"), rest),
        ("biome", [_, rest @ ..]) => (arguments.has("--write --fix"), rest),
        _ => return None,
    };
    in_place.then_some(targets)
}

/// A compressor puts `a.gz` in the place of `a`, or the reverse.
fn compress(command: &mut Command, arguments: &Arguments, suffix: &str) {
    if arguments.has("-c -t -l --stdout --to-stdout --test --list") {
        return command.read(&arguments.operands);
    }
    if arguments.has("-r --recursive") {
        return command.write(&arguments.operands, Modify, None);
    }
    let expands = arguments.program.contains("un") || arguments.has("-d --decompress --uncompress");
    let keeps = if matches!(suffix, ".zst" | ".br") { !arguments.has("--rm -j") } else { arguments.has("-k --keep") };
    let suffix = arguments.values("-S --suffix").last().unwrap_or(suffix);
    let output = arguments.values("-o --output").last();
    for source in arguments.operands.iter().filter(|source| **source != "-").take(limits::COMMANDS) {
        let target = match (output, source.strip_suffix(suffix), source.rsplit_once('.')) {
            (Some(_), ..) => String::new(),
            _ if !expands => format!("{source}{suffix}"),
            (_, Some(stem), _) => stem.to_owned(),
            (_, _, Some((stem, "tgz" | "txz" | "tbz" | "tbz2" | "tzst"))) => format!("{stem}.tar"),
            _ => String::new(),
        };
        if keeps {
            command.read(&[source])
        } else {
            command.write(&[source], Remove, None)
        }
        command.write(&[&target], Replace, None);
    }
    command.write(output.as_slice(), Replace, None);
}

fn git(command: &mut Command, arguments: &Arguments) {
    let Some((subcommand, operands)) = arguments.operands.split_first() else { return };
    match *subcommand {
        "commit" | "tag" | "merge" | "notes" => command.read(&arguments.values("-F --file").collect::<Vec<_>>()),
        "rm" | "mv" | "clean" if arguments.has("-n --dry-run --cached") => {}
        "rm" => command.write(operands, Remove, None),
        "clean" => command.write(operands, Modify, None),
        "mv" => command.transfer(operands, arguments),
        "apply" if !arguments.has("--check --stat --cached") => command.apply_input(),
        "restore" if arguments.has("-S --staged") && !arguments.has("-W --worktree") => {}
        "restore" => command.write(operands, Modify, None),
        "checkout" if !arguments.has("-b -B") => {
            // Without `--`, a lone operand is taken for a branch unless it looks like a file.
            let first_path = match arguments.args.iter().position(|arg| arg == "--") {
                Some(dashes) => arguments.positions[1..].partition_point(|position| *position < dashes),
                None => usize::from(!operands.first().is_some_and(|first| looks_like_file(first))),
            };
            command.write(operands.get(first_path..).unwrap_or_default(), Modify, None);
        }
        "show" | "cat-file" => {
            command.read(&operands.iter().filter_map(|object| Some(object.split_once(':')?.1)).collect::<Vec<_>>());
        }
        _ => {}
    }
}

fn looks_like_file(word: &str) -> bool {
    let extension = word.rsplit_once('.').map(|(_, extension)| extension);
    word.ends_with('/') || extension.is_some_and(|letters| letters != "x" && letters.chars().all(char::is_alphabetic))
}

/// The file of `@file` or `field=@file`.
fn attached_file(value: &str) -> Option<&str> {
    value.strip_prefix('@').or(value.split_once("=@").map(|(_, file)| file))
}

impl Command {
    fn read(&mut self, words: &[&str]) {
        self.reads.extend(words.iter().filter_map(|word| paths::file(&self.dir, word)));
    }

    fn write(&mut self, words: &[&str], kind: WriteKind, text: Option<&str>) {
        let text = text.filter(|text| text.len().saturating_mul(words.len()) <= limits::WORK);
        let write = |path| Write { text: text.map(str::to_owned), ..Write::new(path, kind) };
        self.writes.extend(words.iter().filter_map(|word| paths::file(&self.dir, word)).map(write));
    }

    fn apply_input(&mut self) {
        let diff = self.input.clone();
        for (file, added) in patch::changes(&diff).iter().take(limits::COMMANDS) {
            self.write(&[file], Modify, Some(added));
        }
    }

    /// A filter, which may work in place.
    fn edit(&mut self, files: &[&str], in_place: bool, text: Option<&str>) {
        if in_place { self.write(files, Modify, text) } else { self.read(files) }
    }

    /// Files of unknown names go into these folders. Of the current folder that would say too little.
    fn fill(&mut self, folders: &[&str]) {
        for folder in folders.iter().filter(|folder| **folder != ".") {
            self.write(&[&format!("{folder}/*")], Replace, None);
        }
    }

    /// A copy, move or link, whose last operand is the target unless `-t` gives it.
    fn transfer(&mut self, operands: &[&str], arguments: &Arguments) {
        let folder = arguments.values("-t --target-directory").next();
        let Some((&target, sources)) = folder.as_ref().map(|folder| (folder, operands)).or(operands.split_last())
        else {
            return;
        };
        let is_local = |word: &str| !word.split('/').next().is_some_and(|first| first.contains(':'));
        let is_folder = folder.is_some() || sources.len() > 1 || target.ends_with('/') || matches!(target, "." | "..");
        for source in sources.iter().take(limits::WORK / 4 / (target.len() + 1)) {
            let from = paths::file(&self.dir, source).filter(|_| is_local(source));
            match arguments.program {
                "mv" | "git" => self.write(&[source], Remove, None),
                "ln" => {}
                _ => self.reads.extend(from.clone()),
            }
            // `cp -r a/. b` and `rsync -r a/ b` copy what is in the folder.
            let contents =
                source.ends_with("/.") || *source == "." || arguments.program == "rsync" && source.ends_with('/');
            let path = match (contents, is_folder) {
                (true, _) if target == "." => continue,
                (true, _) => format!("{target}/*"),
                (_, true) => format!("{target}/{}", base_name(source)),
                _ => target.to_owned(),
            };
            let path = paths::file(&self.dir, &path).filter(|_| is_local(target));
            self.writes
                .extend(path.map(|path| Write { from: from.filter(|_| !contents), ..Write::new(path, Replace) }));
        }
    }
}
