//! Finds templates: built in, the user's own, in files, at addresses and in catalogs, with copies for working offline.

use std::cell::RefCell;

use anyhow::{Context, Result, anyhow, bail, ensure};
use camino::Utf8PathBuf;
use habitual_core::event::text::{excerpt, hash, joined};
use habitual_core::preferences::catalog::{self, Listing, Place, SOURCES};
use habitual_core::preferences::template::{self, BUILT_IN, Chain, Layer};
use habitual_core::preferences::tree::{self, items};
use habitual_core::preferences::{Error, envelope, settings, text};
use serde_json::Value;

use crate::net::{self, Failure};
use crate::site::Site;
use crate::store::files::{self, Access};

pub struct Library<'a> {
    site: &'a Site,
    user: &'a Value,
    /// Reads a file whatever its version and its own checksum. A catalog's checksum always holds.
    pub is_forced: bool,
    /// What was read from its origin. It is stored only once the command has succeeded.
    fresh: RefCell<Vec<(Place, Vec<u8>)>>,
    pub warnings: RefCell<Vec<String>>,
}

/// A catalog that the user has added.
pub struct Source {
    pub name: String,
    pub location: String,
}

impl<'a> Library<'a> {
    pub fn new(site: &'a Site, user: &'a Value) -> Self {
        Self { site, user, is_forced: false, fresh: RefCell::default(), warnings: RefCell::default() }
    }

    pub fn sources(&self) -> Vec<Source> {
        let source = |it: &Value| {
            Some(Source { name: excerpt(tree::text(&it["name"]), 60), location: it["catalogUrl"].as_str()?.into() })
        };
        items(tree::get(self.user, &SOURCES)).iter().filter_map(source).collect()
    }

    /// The built-in templates and the user's own.
    pub fn own(&self) -> Vec<Listing> {
        let files =
            files::below(&own_folder(self.site)).filter(|path| path.extension() == Some("json")).map(Place::File);
        let listing = |place: Place| {
            Some(Listing::of(&parse(&self.read(&place, &Value::Null).ok()?).ok()?["templateMetadata"], Ok(place)))
        };
        BUILT_IN.iter().map(|(name, _)| Place::BuiltIn(name)).chain(files).filter_map(listing).collect()
    }

    /// What a catalog lists, without the network. `None` if it has not been fetched.
    pub fn known(&self, source: &Source) -> Option<Vec<Listing>> {
        let place = source.place().ok()?;
        let bytes = if place.is_remote() { self.copy(&place)? } else { self.read(&place, &Value::Null).ok()? };
        catalog::listings(&parse(&bytes).ok()?, &place).ok()
    }

    /// A catalog and what it lists, from its origin if that can be reached.
    pub fn fetch(&self, place: &Place) -> Result<(Value, Vec<Listing>)> {
        let read = || {
            let file = parse(&self.read(place, &Value::Null)?)?;
            self.warnings.borrow_mut().extend(envelope::too_new(&file).map(|why| format!("{place}: {why}")));
            anyhow::Ok((catalog::listings(&file, place)?, file))
        };
        // What is no catalog must not replace the copy of one.
        let forget = |_: &anyhow::Error| self.fresh.borrow_mut().retain(|(known, _)| known != place);
        read().inspect_err(forget).map(|(listings, file)| (file, listings)).with_context(|| place.to_string())
    }

    /// Whether it was read from its origin just now, and not from the stored copy.
    pub fn is_fresh(&self, place: &Place) -> bool {
        self.fresh.borrow().iter().any(|(known, _)| known == place)
    }

    /// How many days ago its copy was made.
    pub fn age(&self, place: &Place) -> Option<u64> {
        Some(self.copy_path(place).metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default().as_secs() / 86_400)
    }

    /// `name` is a template's id, `CATALOG/ID`, a file or an address.
    pub fn chain(&self, name: &str) -> Result<Chain> {
        let place = match place_of(self.site, name)? {
            Place::File(path) if !path.is_file() || !name.contains(['.', '/']) => match self.by_name(name, None)? {
                Some(place) => place,
                None if path.is_file() => Place::File(path),
                None => {
                    let known = joined(self.own().iter().map(|listing| &listing.id), ", ");
                    bail!(Error::Unknown(format!(
                        "there is no template or file `{}`; there are {known}, and what `prefs catalog browse` lists",
                        excerpt(name, 120)
                    )));
                }
            },
            place => place,
        };
        let mut chain = Chain(vec![self.layer(place)?]);
        while let Some((child, base)) = chain.wanted()? {
            let layer = self.base(child, base).and_then(|place| self.layer(place));
            let context = format!("{} extends {}", child.id, excerpt(base, 120));
            chain.push(layer.context(context)?)?;
        }
        Ok(chain)
    }

    /// Stores the copies. Under the host's sandbox that fails, which costs only the next fetch.
    pub fn keep(&self) {
        let is_catalog = |bytes: &[u8]| memchr::memmem::find(bytes, catalog::SCHEMA.as_bytes()).is_some();
        for (place, bytes) in self.fresh.take().iter().filter(|(place, bytes)| place.is_remote() || is_catalog(bytes)) {
            files::replace(&self.copy_path(place), bytes, Access::Private).ok();
        }
    }

    fn base(&self, child: &Layer, base: &str) -> Result<Place> {
        if base.contains(['/', '\\']) || base.ends_with(".json") {
            return Ok(child.place.join(base)?);
        }
        let sibling = child.place.join(&format!("./{base}.json"))?;
        let is_there = matches!(&sibling, Place::File(path) if path.is_file()) && template::built_in(base).is_none();
        match self.by_name(base, Some(&child.place)) {
            _ if is_there => Ok(sibling),
            Ok(None) if sibling.is_remote() => Ok(sibling),
            found => found?.with_context(|| {
                format!("it was not found: it is not built in, in no catalog, and there is no {sibling}")
            }),
        }
    }

    /// For the template at `child`, its own catalog comes first, and a remote one is given nothing local.
    fn by_name(&self, name: &str, child: Option<&Place>) -> Result<Option<Place>> {
        let may_use =
            |listing: &Listing| !(child.is_some_and(Place::is_remote) && matches!(listing.place, Ok(Place::File(_))));
        if let Some(own) = self.own().into_iter().filter(may_use).find(|listing| listing.id.eq_ignore_ascii_case(name))
        {
            return Ok(Some(own.place?));
        }
        let (wanted, id) = name.rsplit_once('/').map_or((None, name), |(catalog, id)| (Some(catalog), id));
        let mut found = Vec::new();
        for source in
            self.sources().into_iter().filter(|source| wanted.is_none_or(|name| source.is_named(self.site, name)))
        {
            let fetched = || Some(self.fetch(&source.place().ok()?).ok()?.1);
            let listings = self.known(&source).or_else(|| child.is_none().then(fetched)?).unwrap_or_default();
            let has_child = listings.iter().any(|listing| child.is_some() && listing.place.as_ref().ok() == child);
            match listings.into_iter().filter(may_use).find(|listing| listing.id == id) {
                Some(listing) if has_child => return Ok(Some(listing.place?)),
                listing => found.extend(listing.map(|listing| (source.name, listing))),
            }
        }
        ensure!(
            found.len() < 2,
            "several catalogs have it: {}",
            joined(found.iter().map(|(name, _)| format!("{name}/{id}")), ", ")
        );
        Ok(found.pop().map(|(_, listing)| listing.place).transpose()?)
    }

    fn layer(&self, place: Place) -> Result<Layer> {
        let listings: Vec<_> = self.sources().iter().filter_map(|source| self.known(source)).flatten().collect();
        let listing = listings.iter().find(|listing| listing.place.as_ref() == Ok(&place));
        let checksum = listing.map_or(&Value::Null, |listing| &listing.checksum);
        if let Some(listing) = listing.filter(|_| place.is_remote() && envelope::sha256(checksum).is_none()) {
            self.warnings.borrow_mut().push(format!("its catalog gives no SHA-256 for {}", listing.id));
        }
        let read = || {
            let file = parse(&self.read(&place, checksum)?)?;
            self.check(&file)?;
            anyhow::Ok(Layer::new(&file, place.clone())?)
        };
        read().with_context(|| place.to_string())
    }

    pub fn check(&self, file: &Value) -> Result<()> {
        let checks_version = settings::is_on(self.user, "importExport.safetySettings.validateSchemaVersion");
        Ok(envelope::check(file, checks_version).or_else(|error| if self.is_forced { Ok(()) } else { Err(error) })?)
    }

    fn read(&self, place: &Place, checksum: &Value) -> Result<Vec<u8>> {
        let verified = || {
            self.copy(place)
                .filter(|copy| envelope::sha256(checksum).is_some() && envelope::verify(checksum, copy).is_ok())
        };
        let from_origin = match place {
            Place::BuiltIn(name) => return Ok(template::built_in(name).unwrap_or_default().1.into()),
            Place::File(path) => files::read(path)?.ok_or(Failure::Unreachable("there is no such file".into())),
            Place::Url(_) if !settings::is_on(self.user, "remoteSources.enabled") => {
                Err(Failure::Unreachable("remoteSources.enabled is false".into()))
            }
            Place::Url(address) => match verified() {
                Some(copy) => return Ok(copy),
                None => net::get(address),
            },
        };
        let bytes = match (from_origin, self.copy(place)) {
            (Ok(bytes), _) => {
                self.fresh.borrow_mut().push((place.clone(), bytes.clone()));
                bytes
            }
            (Err(Failure::Unreachable(why)), Some(copy)) => {
                self.warnings.borrow_mut().push(format!("{place}: {why}, so the stored copy is used"));
                copy
            }
            (Err(Failure::Unreachable(why) | Failure::Refused(why)), _) => return Err(anyhow!(why)),
        };
        envelope::verify(checksum, &bytes)?;
        Ok(bytes)
    }

    fn copy(&self, place: &Place) -> Option<Vec<u8>> {
        let fresh = self.fresh.borrow().iter().rfind(|(known, _)| known == place).map(|(_, bytes)| bytes.clone());
        fresh.or_else(|| files::read(&self.copy_path(place)).ok()?)
    }

    fn copy_path(&self, place: &Place) -> Utf8PathBuf {
        self.site.store().join(format!("catalogs/{:016x}.json", hash(format!("{place:?}"))))
    }
}

impl Source {
    pub fn place(&self) -> Result<Place> {
        Ok(if Place::is_address(&self.location) {
            Place::url(&self.location)?
        } else {
            Place::File(self.location.as_str().into())
        })
    }

    pub fn is_named(&self, site: &Site, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
            || place_of(site, name).is_ok_and(|place| self.place().is_ok_and(|own| own == place))
    }
}

pub fn own_folder(site: &Site) -> Utf8PathBuf {
    site.store().join("templates")
}

/// An address or a path, as the user gave it.
pub fn place_of(site: &Site, given: &str) -> Result<Place> {
    Ok(if Place::is_address(given) { Place::url(given)? } else { Place::File(site.absolute(given)) })
}

fn parse(bytes: &[u8]) -> Result<Value> {
    Ok(text::parse_any(&files::decode(bytes)?)?)
}
