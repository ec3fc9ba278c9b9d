//! Where a template or a catalog is, and the `claude-template-catalog-v1` format.

use camino::Utf8PathBuf;
use fluent_uri::{Uri, UriRef};
use serde::Serialize;
use serde_json::Value;

use super::tree::{items, show, text};
use super::{Error, Result, invalid};
use crate::event::paths::normalize;
use crate::event::redact::redact;
use crate::event::text::excerpt;

pub const SCHEMA: &str = "claude-template-catalog-v1";
/// The user's catalogs, in their file.
pub const SOURCES: [&str; 2] = ["remoteSources", "sources"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    BuiltIn(&'static str),
    File(Utf8PathBuf),
    /// Always HTTPS.
    Url(String),
}

/// A template as a catalog lists it.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    pub id: String,
    pub description: String,
    pub category: String,
    pub version: String,
    pub recommended_for: Vec<String>,
    /// Its name, its author and its tags.
    #[serde(skip)]
    keywords: String,
    #[serde(skip)]
    pub checksum: Value,
    #[serde(skip)]
    pub place: Result<Place>,
}

impl Place {
    pub fn is_address(reference: &str) -> bool {
        reference.contains("://")
    }

    pub fn url(address: &str) -> Result<Self> {
        match Uri::parse(address) {
            Ok(uri) if uri.scheme().as_str().eq_ignore_ascii_case("https") && uri.has_authority() => {
                Ok(Place::Url(uri.normalize().to_string()))
            }
            _ => invalid(format!("{} is not an HTTPS address; only HTTPS is fetched", excerpt(&redact(address), 120))),
        }
    }

    /// Where `reference` leads from here. From an address it can only be another address, never a local file.
    pub fn join(&self, reference: &str) -> Result<Self> {
        match self {
            _ if Self::is_address(reference) => Self::url(reference),
            // Without `..`, so that one file has one name and a circle is seen.
            Place::File(path) => Ok(Place::File(normalize(&path.with_file_name(reference)))),
            Place::BuiltIn(_) => invalid("a built-in template has no folder"),
            Place::Url(base) => {
                let joined = Uri::parse(base.as_str())
                    .ok()
                    .and_then(|base| UriRef::parse(reference).ok()?.resolve_against(&base).ok());
                Self::url(joined.as_ref().map_or(reference, Uri::as_str))
            }
        }
    }

    pub fn is_remote(&self) -> bool {
        matches!(self, Place::Url(_))
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Place::BuiltIn(name) => write!(formatter, "{name} (built in)"),
            Place::File(path) => path.fmt(formatter),
            Place::Url(address) => redact(address).fmt(formatter),
        }
    }
}

pub fn listings(catalog: &Value, at: &Place) -> Result<Vec<Listing>> {
    if catalog["$schema"] != SCHEMA || !catalog["templates"].is_array() {
        return invalid(format!("it is not a {SCHEMA} with a list of `templates`"));
    }
    let listing = |entry: &Value| {
        let address =
            entry["sourceUrl"].as_str().ok_or_else(|| Error::Invalid("its catalog gives no sourceUrl".into()));
        Listing {
            checksum: entry["checksum"].clone(),
            ..Listing::of(entry, address.and_then(|address| at.join(address)))
        }
    };
    Ok(items(&catalog["templates"]).iter().filter(|entry| entry["id"].is_string()).map(listing).collect())
}

impl Listing {
    /// From a catalog's entry or a template's own metadata.
    pub fn of(entry: &Value, place: Result<Place>) -> Self {
        let field = |name: &str, most| excerpt(text(&entry[name]), most);
        Self {
            id: field("id", 64),
            description: field("description", 120),
            category: field("category", 24),
            version: field("version", 16),
            recommended_for: items(&entry["recommendedFor"]).iter().map(show).collect(),
            keywords: ["name", "author", "tags"].map(|name| entry.get(name).map(show).unwrap_or_default()).join(" "),
            checksum: Value::Null,
            place,
        }
    }

    pub fn matches(&self, words: &[String]) -> bool {
        let all =
            [&self.id, &self.description, &self.category, &self.keywords].map(|text| text.to_lowercase()).join(" ");
        words.iter().all(|word| all.contains(&word.to_lowercase()))
    }
}
