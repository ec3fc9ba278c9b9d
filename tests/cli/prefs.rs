//! `prefs` and `/preferences`.

mod adapting;
mod advice;
mod feedback;
mod hooks;
mod projects;
mod settings;

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::User;
use crate::support::scratch::write;

/// `prefs` with the words of `line`, split as a shell would.
fn words(line: &str) -> Vec<String> {
    shlex::split(&format!("prefs {line}")).unwrap()
}

impl User {
    pub fn with_preferences(tree: Value) -> Self {
        let user = Self::default();
        write(&user.preferences_file(), &format!("{tree:#}"));
        user
    }

    pub fn preferences_file(&self) -> PathBuf {
        self.config.join("user-preferences.json")
    }

    #[track_caller]
    pub fn prefs(&self, line: &str) -> String {
        self.run(&words(line).iter().map(String::as_str).collect::<Vec<_>>())
    }

    #[track_caller]
    pub fn prefs_json(&self, line: &str) -> Value {
        serde_json::from_str(&self.prefs(&format!("{line} --json"))).unwrap()
    }

    /// What a command that must fail says.
    #[track_caller]
    pub fn refusal(&self, line: &str) -> String {
        let output = self.binary().args(words(line)).output().unwrap();
        assert!(!output.status.success(), "`{line}` went through");
        String::from_utf8(output.stderr).unwrap()
    }

    #[track_caller]
    pub fn setting(&self, key: &str) -> Value {
        self.prefs_json(&format!("get {key}"))
    }

    /// The rate of `style early-returns` to three places, and its number of decisions.
    fn rate(&self) -> (f64, u64) {
        let get = |name| self.setting(&format!("learnedPreferences.style.early-returns.{name}"));
        ((get("acceptanceRate").as_f64().unwrap() * 1000.0).round() / 1000.0, get("sampleSize").as_u64().unwrap())
    }

    #[track_caller]
    fn tier(&self, flags: &str) -> String {
        self.prefs_json(&format!("decide style early-returns {flags}"))["tier"].as_str().unwrap().into()
    }
}

fn rated(rate: f64, samples: u64) -> User {
    let record = json!({"acceptanceRate": rate, "sampleSize": samples});
    User::with_preferences(json!({"learnedPreferences": {"style": {"early-returns": record}}}))
}
