//! A throwaway home folder with a git project in it, and commands that see nothing else of this machine's user.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use tempfile::TempDir;

pub struct Scratch {
    pub root: PathBuf,
    /// Has spaces and a non-ASCII letter in its name, so that every test tries that.
    pub home: PathBuf,
    /// `CLAUDE_CONFIG_DIR`.
    pub config: PathBuf,
    /// A git repository with one commit, and where commands run.
    pub project: PathBuf,
    /// The whole of PATH: the system's programs without Rust, Claude Code or habitual, and what a test adds.
    pub bin: PathBuf,
    env: BTreeMap<&'static str, OsString>,
    _folder: TempDir,
}

impl Scratch {
    pub fn create() -> Self {
        let folder = tempfile::Builder::new().prefix("habitual-").tempdir().unwrap();
        let root = fs_err::canonicalize(folder.path()).unwrap();
        let home = root.join("Zoë Q Tester");
        let (config, project, bin, tmp) = (home.join(".claude"), home.join("app"), root.join("bin"), root.join("tmp"));
        for folder in [&config, &project, &bin, &tmp] {
            fs_err::create_dir_all(folder).unwrap();
        }
        link_system_programs(&bin);
        let env = BTreeMap::from([
            ("PATH", bin.clone().into()),
            ("HOME", home.clone().into()),
            ("CLAUDE_CONFIG_DIR", config.clone().into()),
            ("TMPDIR", tmp.into()),
            ("SHELL", bin.join("bash").into()),
            ("LANG", "C.UTF-8".into()),
        ]);
        write(&home.join(".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com\n");
        let scratch = Self { root, home, config, project, bin, env, _folder: folder };
        scratch.commit_all(&scratch.project);
        scratch
    }

    pub fn set_env(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.env.insert(name, value.into());
    }

    /// A command that runs in the project, with the scratch environment alone.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.project).env_clear().envs(&self.env).stdin(Stdio::null());
        command
    }

    /// Writes a file of the project.
    pub fn write(&self, path: &str, contents: &str) {
        write(&self.project.join(path), contents);
    }

    /// Puts a program on PATH that runs this shell script.
    pub fn stub(&self, name: &str, script: &str) {
        self.write_program(&self.bin.join(name), script);
    }

    pub fn write_program(&self, path: &Path, script: &str) {
        let source = self.root.join("program");
        write(&source, &format!("#!/bin/sh\n{script}\n"));
        fs_err::set_permissions(&source, Permissions::from_mode(0o755)).unwrap();
        fs_err::create_dir_all(path.parent().unwrap()).unwrap();
        // The path may be a link to a real program, which must not be written through.
        let _ = fs_err::remove_file(path);
        // Copied by another process: were it open here as another test forks, running it would fail as "busy".
        succeed(self.command("cp").arg(source).arg(path));
    }

    /// Commits everything in a folder, which becomes a repository if it is none.
    pub fn commit_all(&self, folder: &Path) {
        for args in [&["init", "-qb", "main"][..], &["add", "-A"], &["commit", "-qm", "Change", "--allow-empty"]] {
            succeed(self.command("git").current_dir(folder).args(args));
        }
    }

    /// A copy of this repository's files as they are now, without what was built. Made once for each scratch home.
    pub fn checkout(&self) -> PathBuf {
        let checkout = self.home.join("src/habitual");
        if !checkout.exists() {
            fs_err::create_dir_all(&checkout).unwrap();
            let entries = fs_err::read_dir(repository()).unwrap().map(|entry| entry.unwrap().path());
            let left_out = [".git", "target", "dist", "libexec", "node_modules"];
            let sources = entries.filter(|path| !left_out.iter().any(|name| path.ends_with(name)));
            // A target folder of another name is known by cargo's tag.
            let sources = sources.filter(|path| !path.join("CACHEDIR.TAG").exists());
            succeed(self.command("cp").arg("-R").args(sources).arg(&checkout));
        }
        checkout
    }

    /// Does to every file under a folder what the host's plugin cache has been known to do.
    pub fn drop_exec_bits(&self, folder: &Path) {
        succeed(self.command("find").arg(folder).args(["-type", "f", "-exec", "chmod", "644", "{}", "+"]));
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Runs a command that must succeed, and returns its standard output.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let (stdout, stderr) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let args: Vec<_> = command.get_args().collect();
    assert!(output.status.success(), "{:?} {args:?}: {}\n{stdout}{stderr}", command.get_program(), output.status);
    stdout.into_owned()
}

/// Waits for something that a background process does. The limit is only there to end a test that hangs.
#[track_caller]
pub fn wait_until(what: &str, limit: Duration, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < limit, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// Writes a file, and the folders that lead to it.
pub fn write(path: &Path, contents: &str) {
    fs_err::create_dir_all(path.parent().unwrap()).unwrap();
    fs_err::write(path, contents).unwrap();
}

pub fn link(original: &Path, link: &Path) {
    fs_err::os::unix::fs::symlink(original, link).unwrap();
}

/// The system's folders cannot go on PATH as they are: a machine may have cargo or claude in them.
fn link_system_programs(bin: &Path) {
    let hidden =
        |name: &OsStr| ["cargo", "rust", "claude", "habitual"].iter().any(|h| name.to_string_lossy().starts_with(h));
    let system =
        ["/usr/bin", "/bin"].into_iter().flat_map(fs_err::read_dir).flatten().flatten().map(|entry| entry.path());
    let path = env::var_os("PATH").unwrap();
    let elsewhere =
        env::split_paths(&path).flat_map(|dir| ["git", "bash", "bwrap", "socat"].map(|name| dir.join(name)));
    for program in system.chain(elsewhere.filter(|program| program.exists())) {
        let name = program.file_name().unwrap();
        if !hidden(name) && !bin.join(name).is_symlink() {
            link(&program, &bin.join(name));
        }
    }
}
