//! The `claude-preferences-export-v1` format, which exports and templates share.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::tree::{self, Path, members, show};
use super::{Error, Result, invalid, settings};
use crate::event::Time;
use crate::event::text::{excerpt, joined};

pub const SCHEMA: &str = "claude-preferences-export-v1";
/// The oldest and the newest release of the format's own tool that we read.
const OLDEST: &str = "3.8.0";
const NEWEST: &str = "4.3.0";
/// These stand beside the contents, outside the checksum.
const OPTIONAL: [&str; 4] = ["analytics", "learningHistory", "tuningSuggestions", "crossProjectLearning"];
/// What belongs to one machine, or to the file itself.
const STAYING: [&str; 6] = ["importExport", "backup", "migrations", "version", "createdAt", "lastUpdated"];
const SHORT_NAMES: [(&str, &str); 6] = [
    ("thresholds", "confidenceThresholds"),
    ("learned", "learnedPreferences"),
    ("skills", "skillSpecificPreferences"),
    ("skipped", "skippedRecommendations"),
    ("files", "fileContextPreferences"),
    ("usage", "skillUsageFrequency"),
];

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Full,
    Partial,
    Anonymized,
    Template,
}

pub fn is_envelope(file: &Value) -> bool {
    tree::text(&file["$schema"]).starts_with("claude-preferences-export-")
}

pub fn is_template(file: &Value) -> bool {
    file["exportType"] == "template" || file["templateMetadata"].is_object()
}

/// The sections of a user's file that can move to another machine.
pub fn portable(user: &Value) -> Value {
    let mut tree = tree::bare(user);
    STAYING.iter().for_each(|section| drop(tree::remove(&mut tree, &[section])));
    tree::remove(&mut tree, &["remoteSources", "cache"]);
    tree
}

pub fn seal(mut contents: Value, kind: Kind, name: &str, now: Time) -> Value {
    let optional = OPTIONAL.into_iter().filter_map(|key| Some((key, tree::remove(&mut contents, &[key])?)));
    let optional: Value = optional.collect();
    let has = |section: &str| optional.get(section).is_some();
    let mut file = json!({
        "$schema": SCHEMA, "exportVersion": "1.0.0", "exportedAt": tree::stamp(now), "exportedBy": "habitual",
        "sourceVersion": NEWEST, "exportType": kind, "compatibility": {"minVersion": OLDEST, "maxVersion": NEWEST},
    });
    if kind == Kind::Template {
        file["templateMetadata"] = json!({"id": name, "name": name, "description": "", "version": "1.0.0"});
    }
    let metadata = json!({
        "checksum": checksum(contents.to_string()),
        "exportOptions": {
            "includeAnalytics": has("analytics"),
            "includeLearningHistory": has("learningHistory"),
            "includeProjectPatterns": has("crossProjectLearning"),
        },
    });
    (file["contents"], file["optionalContents"], file["metadata"]) = (contents, optional, metadata);
    file
}

/// Refuses a file of another format or version, or one whose contents are not what its checksum says.
pub fn check(file: &Value, checks_version: bool) -> Result<()> {
    if file["$schema"] != SCHEMA {
        return invalid(format!("its $schema is {}, and habitual reads {SCHEMA}", show(&file["$schema"])));
    }
    if checks_version {
        if version(&file["sourceVersion"]).is_some_and(|source| Some(source) < version(&OLDEST.into())) {
            let source = show(&file["sourceVersion"]);
            return invalid(format!(
                "version {source} is below the oldest supported, {OLDEST}; --force reads it anyway"
            ));
        }
        if let Some(needed) = too_new(file) {
            return invalid(format!("{needed}; --force reads it anyway"));
        }
    }
    verify(&file["metadata"]["checksum"], file["contents"].to_string())
        .or_else(|error| invalid(format!("{error}. If you edited it, delete metadata.checksum or add --force")))
}

pub fn too_new(file: &Value) -> Option<String> {
    let needed = &file["compatibility"]["minVersion"];
    match version(&file["exportVersion"]) {
        Some([(2..), ..]) => Some(format!("exportVersion {} needs a newer habitual", show(&file["exportVersion"]))),
        _ => (version(needed) > version(&NEWEST.into()))
            .then(|| format!("it needs version {} of the format, and habitual reads up to {NEWEST}", show(needed))),
    }
}

/// All that the file carries, in one tree without comments.
pub fn contents(file: &Value) -> Result<Value> {
    if !file["contents"].is_object() {
        return invalid("it has no `contents` object");
    }
    let mut contents = json!({});
    for part in [&json!({"rules": file["rules"], "packs": file["packs"]}), &file["optionalContents"], &file["contents"]]
    {
        tree::merge(&mut contents, part);
    }
    Ok(portable(&contents))
}

/// The part of `contents` that `names` ask for: sections, settings, or `rules.ID`.
pub fn select(contents: &Value, names: &[String]) -> Result<Value> {
    let mut chosen = json!({});
    for name in names {
        let long = SHORT_NAMES.iter().find(|(short, _)| short == name).map_or(name.as_str(), |(_, long)| long);
        let path: Path = settings::resolve(long, contents);
        let id = name.strip_prefix("rules.").unwrap_or_default();
        let rules: Vec<_> = tree::items(&contents["rules"]).iter().filter(|rule| rule["id"] == id).cloned().collect();
        match tree::get(contents, &path) {
            _ if !rules.is_empty() => tree::list(&mut chosen, &["rules"]).extend(rules),
            Value::Null => {
                let there = joined(members(contents).map(|(key, _)| excerpt(key, 40)), ", ");
                return Err(Error::Invalid(format!("there is no `{}` to take; there are: {there}", excerpt(name, 80))));
            }
            value => tree::put(&mut chosen, &path, value.clone()),
        }
    }
    Ok(chosen)
}

pub fn checksum(bytes: impl AsRef<[u8]>) -> String {
    format!("sha256:{}", joined(Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")), ""))
}

/// Returns the digits of a checksum that is a SHA-256. Real files also carry labels there.
pub fn sha256(stated: &Value) -> Option<String> {
    let stated = stated.as_str()?.trim().to_lowercase();
    let digits = stated.strip_prefix("sha256:").unwrap_or(&stated);
    (digits.len() == 64 && digits.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| digits.into())
}

pub fn verify(stated: &Value, bytes: impl AsRef<[u8]>) -> Result<()> {
    let Some(expected) = sha256(stated) else { return Ok(()) };
    match checksum(bytes) {
        found if found.ends_with(&expected) => Ok(()),
        found => invalid(format!("the checksum does not match: expected sha256:{expected}, found {found}")),
    }
}

fn version(text: &Value) -> Option<[u32; 3]> {
    let mut parts = text.as_str()?.trim_start_matches('v').split(['.', '-']).map(|part| part.parse().ok());
    Some([parts.next()??, parts.next().flatten().unwrap_or(0), parts.next().flatten().unwrap_or(0)])
}
