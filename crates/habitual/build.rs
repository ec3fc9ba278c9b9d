//! Links the release binary statically on Linux with glibc: loading shared libraries would cost more than a hook's work.
//!
//! `-C target-feature=+crt-static` does the same, but it also reaches proc macros unless `--target` is given, and it
//! fails where glibc's static archives are not installed. Here that case just gives a dynamic binary.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let var = |name| env::var(name).unwrap_or_default();
    if var("PROFILE") != "release" || !var("TARGET").ends_with("linux-gnu") || var("TARGET") != var("HOST") {
        return;
    }
    let archives: Option<Vec<String>> = ["libc.a", "libm.a", "libgcc.a", "libgcc_eh.a"].into_iter().map(find).collect();
    let Some(archives) = archives else { return };

    // The standard library asks for these by name. Linker scripts that come first in the search path answer instead.
    let stand_ins = PathBuf::from(var("OUT_DIR"));
    for name in ["c", "m", "gcc_s"] {
        let script = format!("GROUP({})", archives.join(" "));
        fs::write(stand_ins.join(format!("lib{name}.a")), script).expect("OUT_DIR is writable");
    }
    println!("cargo::rustc-link-arg-bins=-L{}", stand_ins.display());
    println!("cargo::rustc-link-arg-bins=-static");
    println!("cargo::rustc-link-arg-bins=-no-pie");
}

/// The quoted path of one of the C toolchain's archives, if it is installed.
fn find(archive: &str) -> Option<String> {
    let output = Command::new("cc").arg(format!("-print-file-name={archive}")).output().ok()?;
    let path = PathBuf::from(String::from_utf8_lossy(&output.stdout).trim());
    path.is_absolute().then(|| format!("\"{}\"", path.display()))
}
