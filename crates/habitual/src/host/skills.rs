//! The skills and commands that the host knows, and what its tools say of them.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::event::Call;
use habitual_core::preferences::tree::{items, members, text};
use serde_json::Value;

use crate::site::Site;
use crate::store::files;

/// They are inside the host's binary, where we cannot look.
const BUNDLED: [&str; 5] = ["code-review", "security-review", "review", "simplify", "verify"];

/// `name` may start with a plugin's.
pub fn exists(site: &Site, name: &str) -> bool {
    let bare = name.rsplit(':').next().unwrap_or(name).trim_start_matches('/');
    let files = [format!("skills/{bare}/SKILL.md"), format!("commands/{bare}.md")];
    let is_own = [&site.config, &site.project.root.join(".claude")]
        .iter()
        .any(|base| files.iter().any(|file| base.join(file).is_file()));
    BUNDLED.contains(&name)
        || is_own
        || files::below(&site.config.join("plugins/cache")).any(|path| files.iter().any(|file| path.ends_with(file)))
}

/// The skill that this call runs.
pub fn called(call: &Call) -> Option<String> {
    let input: Value = (call.tool == "Skill").then(|| call.input.parse().ok())??;
    input["skill"].as_str().map(String::from)
}

/// What a shell call printed. A success comes as JSON, and a failure as text.
pub fn printed(result: &str) -> String {
    match result.parse() {
        Ok(Value::String(output)) => output,
        Ok(streams) => format!("{}\n{}", text(&streams["stdout"]), text(&streams["stderr"])),
        Err(_) => result.into(),
    }
}

/// The user's, the project's, and those of installed plugins.
pub fn installed(site: &Site) -> BTreeSet<String> {
    let mut found: BTreeSet<_> =
        [&site.config, &site.project.root.join(".claude")].into_iter().flat_map(|it| within(it)).collect();
    let plugins = files::read_text(&site.config.join("plugins/installed_plugins.json")).ok().flatten();
    let plugins: Value = plugins.unwrap_or_default().parse().unwrap_or_default();
    for (id, installs) in members(&plugins["plugins"]) {
        let plugin = id.split('@').next().unwrap_or(id);
        let folders = items(installs).iter().filter_map(|install| install["installPath"].as_str());
        found.extend(folders.flat_map(|folder| within(folder.into())).map(|name| format!("{plugin}:{name}")));
    }
    found
}

fn within(folder: &Utf8Path) -> Vec<String> {
    let list = |name| folder.join(name).read_dir_utf8().into_iter().flatten().flatten().map(|entry| entry.into_path());
    let name = |path: Utf8PathBuf| path.file_name().map(|name| name.trim_end_matches(".md").to_owned());
    let skills = list("skills").filter(|path| path.join("SKILL.md").is_file());
    skills.chain(list("commands").filter(|path| path.extension() == Some("md"))).filter_map(name).collect()
}
