//! The three ways of installing the plugin, each done as a user does it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use super::Host;
use super::scratch::{succeed, wait_until};

impl Host {
    /// Runs `scripts/install` in a checkout, and returns what it printed.
    pub fn install_staged(&self) -> String {
        succeed(&mut self.script_that_builds("install"))
    }

    /// Runs `scripts/package`, then the archive's own `scripts/install` with no Rust and no checkout left.
    pub fn install_archive(&self) -> String {
        let downloads = self.home.join("Downloads");
        succeed(self.script_that_builds("package").arg(&downloads));
        fs_err::remove_dir_all(self.checkout()).unwrap();
        let unpack = "tar -xzf habitual-*.tar.gz && sh habitual-*/scripts/install";
        let printed = succeed(self.command("sh").current_dir(&downloads).args(["-c", unpack]));
        fs_err::remove_dir_all(downloads).unwrap();
        printed
    }

    /// Installs from a git URL. There is no binary until [`Host::provide_rust`], a conversation and a build.
    pub fn install_from_git(&self) {
        self.commit_all(&self.checkout());
        let served = self.root.join("served/habitual.git");
        succeed(self.command("git").args(["clone", "--quiet", "--bare"]).arg(self.checkout()).arg(served));
        self.claude(&["plugin", "marketplace", "add", &format!("{}/git/habitual.git", self.api.url())]);
        self.claude(&["plugin", "install", "habitual@habitual"]);
    }

    /// Puts the real cargo in `~/.cargo/bin`, which is not on PATH. It builds without optimising, to save minutes.
    pub fn provide_rust(&self) {
        let cargo = Path::new(env!("CARGO"));
        let cargo_home =
            env::var_os("CARGO_HOME").map_or_else(|| env::home_dir().unwrap().join(".cargo"), PathBuf::from);
        let mut script = format!("export CARGO_HOME={}\n", quoted(&cargo_home));
        // The toolchain's own folder comes first, so rustup and its settings in the real home are not needed.
        let path = env::var_os("PATH").unwrap();
        script += &format!("export PATH={}:{}\n", quoted(cargo.parent().unwrap()), quoted(Path::new(&path)));
        script += "export CARGO_NET_OFFLINE=true CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off\n";
        script += &format!("exec {} \"$@\"", quoted(cargo));
        self.write_program(&self.home.join(".cargo/bin/cargo"), &script);
    }

    /// Waits for the background build that a conversation started, and for the scan that follows it.
    pub fn wait_for_build(&self) {
        let state = self.plugin_folder().join("libexec/build");
        assert!(state.exists(), "no build was started");
        wait_until("the build ends", Duration::from_secs(1800), || !state.exists() || state.join("failed").exists());
        assert!(!state.exists(), "{}", fs_err::read_to_string(state.join("log")).unwrap());
    }

    /// The plugin's entry in `claude plugin list`.
    pub fn listed_plugin(&self) -> Option<Value> {
        let plugins: Vec<Value> = serde_json::from_str(&self.claude(&["plugin", "list", "--json"])).unwrap();
        plugins.into_iter().find(|plugin| plugin["id"] == "habitual@habitual")
    }

    /// The folder that the host runs the plugin from.
    pub fn plugin_folder(&self) -> PathBuf {
        let plugin = self.listed_plugin().expect("the plugin is installed");
        plugin.get("readFromFolder").unwrap_or(&plugin["installPath"]).as_str().unwrap().into()
    }

    /// A script of the checkout, with a cargo that hands over the binary under test instead of building it again.
    fn script_that_builds(&self, name: &str) -> Command {
        let report = json!({"reason": "compiler-artifact", "executable": env!("CARGO_BIN_EXE_habitual")});
        let cargo_home = self.root.join("prebuilt");
        self.write_program(&cargo_home.join("bin/cargo"), &format!("cat <<'EOF'\n{report}\nEOF"));
        let mut command = self.command(self.checkout().join("scripts").join(name));
        command.env("CARGO_HOME", cargo_home);
        command
    }
}

fn quoted(path: &Path) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
}
