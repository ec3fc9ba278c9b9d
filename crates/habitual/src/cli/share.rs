//! `export` and `import`.

mod args;
mod reading;

use anyhow::{Result, ensure};
pub use args::{ExportArgs, How, ImportArgs};
use camino::Utf8PathBuf;
use habitual_core::engine::bundle::Bundle;
use habitual_core::engine::change::Change;
use habitual_core::preferences::catalog::Place;
use habitual_core::preferences::edit::Edit;
use habitual_core::preferences::envelope::{self, Kind};
use habitual_core::preferences::merge::Strategy;
use habitual_core::preferences::{settings, tree};
pub use reading::{chain, ensure_named_by_user, filled, read, template};
use serde_json::{Value, json};

use super::console::{Console, Output};
use crate::jobs::library::Library;
use crate::jobs::{export, switching};
use crate::store::preferences;

pub fn export(console: &Console, args: ExportArgs) -> Result<Output> {
    let user = preferences::load(console.site).preferences.user;
    let usual = settings::read(&user, "importExport.defaults.defaultExportType");
    let kind = match args {
        ExportArgs { anonymized: true, .. } => Kind::Anonymized,
        ExportArgs { template: true, .. } => Kind::Template,
        _ if !args.only.is_empty() || !args.category.is_empty() => Kind::Partial,
        _ => serde_json::from_value(usual)?,
    };
    let path = args.file.as_deref().map_or_else(|| usual_path(console, &user), |file| console.site.absolute(file));
    let (mut contents, notes) = export::contents(console.site, kind)?;
    if !args.category.is_empty() {
        tree::list(&mut contents, &["rules"]).retain(|rule| args.category.iter().any(|name| rule["category"] == *name));
        ensure!(contents["rules"] != json!([]), "no rule has that category; `habitual rule list --json` shows theirs");
    }
    let only = [args.only, Vec::from_iter((!args.category.is_empty()).then(|| "rules".into()))].concat();
    if !only.is_empty() {
        contents = envelope::select(&contents, &only)?;
    }
    let file = envelope::seal(contents, kind, path.file_stem().unwrap_or_default(), console.site.now);
    let checksum = file["metadata"]["checksum"].clone();
    let mut output = console.change(&[Change::Preferences(Edit::Export { path, file })])?;
    output.json["checksum"] = checksum;
    output.warnings.extend(notes);
    Ok(output)
}

pub fn import(console: &Console, ImportArgs { files, how }: ImportArgs) -> Result<Output> {
    let user = preferences::load(console.site).preferences.user;
    let mut library = Library::new(console.site, &user);
    library.is_forced = how.force;
    let mut bundles = files.iter().map(|name| read(console, &library, name, &how)).collect::<Result<Vec<_>>>()?;
    if files.is_empty() {
        let mut found = switching::find(console.site);
        found.extend(Some(usual_path(console, &user)).filter(|path| found.is_empty() && path.is_file()));
        if found.is_empty() {
            let json = json!({"applied": false, "changes": []});
            return Ok(Output::new("Nothing was found to import. Name a file.", json));
        }
        // One tool's damaged file does not hold up the others.
        for path in found {
            match read(console, &library, path.as_str(), &how) {
                Ok(bundle) => bundles.push(bundle),
                Err(error) => library.warnings.borrow_mut().push(format!("left out: {error:#}")),
            }
        }
    }
    take_in(console, &library, bundles, &how)
}

/// Typing a command confirms a local template's settings, but nothing that the user has yet to see.
pub fn take_in(console: &Console, library: &Library, mut bundles: Vec<Bundle>, how: &How) -> Result<Output> {
    for bundle in &mut bundles {
        bundle.strategy = if how.overwrite { Strategy::Overwrite } else { bundle.strategy };
        let own = bundle.shares.first_mut().into_iter().flat_map(|share| &mut share.rules);
        own.for_each(|(scope, _)| *scope = how.scope.unwrap_or(*scope));
    }
    let is_seen = |bundle: &Bundle| {
        bundle.template.is_some()
            && bundle.rules().next().is_none()
            && bundle.lists.values().all(Vec::is_empty)
            && !Place::is_address(&bundle.source)
    };
    let is_seen = bundles.iter().all(is_seen);
    let changes: Vec<_> = bundles.into_iter().map(|bundle| Change::Import(bundle.into())).collect();
    let mut output = if is_seen { console.change(&changes) } else { console.change_once_seen(&changes) }?;
    if output.json["applied"] == true {
        library.keep();
    }
    output.warnings.extend(library.warnings.take());
    Ok(output)
}

fn usual_path(console: &Console, user: &Value) -> Utf8PathBuf {
    let chosen = settings::read(user, "importExport.defaults.exportPath");
    chosen
        .as_str()
        .map_or(console.site.config.join("claude-preferences-export.json"), |path| console.site.absolute(path))
}
