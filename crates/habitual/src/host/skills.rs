//! Whether the host has a skill.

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
