//! `prefs catalog`.

use anyhow::{Result, ensure};
use clap::Subcommand;
use habitual_core::event::redact::has_secret;
use habitual_core::event::text::{counted, excerpt, joined};
use habitual_core::preferences::catalog::{Listing, Place};
use habitual_core::preferences::edit::UserEdit;
use habitual_core::preferences::record::Slug;
use habitual_core::preferences::{Error, settings, tree};
use serde_json::json;

use super::Prefs;
use crate::cli::console::Output;
use crate::cli::layout::{days_ago, section, table};
use crate::cli::share;
use crate::jobs::library::{Library, Source, place_of};

#[derive(Subcommand)]
pub enum CatalogCommand {
    /// List your catalogs [default]
    List,
    /// Add a catalog of templates
    Add {
        /// An HTTPS address, or a path
        location: String,
        /// [default: made of its own name]
        #[arg(long)]
        name: Option<Slug>,
    },
    /// Remove a catalog
    Remove { name: String },
    /// List the templates of one catalog, or of all
    Browse { name: Option<String> },
    /// Find templates by their names, descriptions and tags
    Search {
        #[arg(required = true)]
        words: Vec<String>,
    },
    /// Fetch catalogs again, and show what is new
    Refresh { name: Option<String> },
}

impl Prefs<'_> {
    pub fn catalog(&self, command: CatalogCommand) -> Result<Output> {
        let library = self.library();
        let chosen = |name: Option<&str>| {
            let mut sources = library.sources();
            sources.retain(|source| name.is_none_or(|name| source.is_named(self.console.site, name)));
            let unknown = name.filter(|_| sources.is_empty()).map(|name| excerpt(name, 80));
            unknown.map_or(Ok(sources), |name| {
                Err(Error::Unknown(format!("there is no catalog `{name}`; `prefs catalog list` names them")))
            })
        };
        let output = match command {
            CatalogCommand::List => self.sources(&library),
            CatalogCommand::Add { location, name } => self.add_source(&library, &location, name)?,
            CatalogCommand::Remove { name } => {
                let remove = |Source { name, location }| UserEdit::RemoveSource { name, location };
                self.change_user(chosen(Some(&name))?.into_iter().map(remove))?
            }
            CatalogCommand::Browse { name } => self.browse(&library, &chosen(name.as_deref())?, name.is_none(), &[]),
            CatalogCommand::Search { words } => self.browse(&library, &chosen(None)?, true, &words),
            CatalogCommand::Refresh { name } => self.refresh(&library, &chosen(name.as_deref())?),
        };
        Ok(self.finish(&library, output))
    }

    fn sources(&self, library: &Library) -> Output {
        let (mut rows, mut json) = (Vec::new(), Vec::new());
        for source in library.sources() {
            let (count, place) = (library.known(&source).map(|listings| listings.len()), source.place().ok());
            let age = place.as_ref().filter(|place| place.is_remote()).and_then(|place| library.age(place));
            let fetched = age.map(|days| format!(", fetched {}", days_ago(days as i64)));
            let state =
                count.map_or("not fetched".into(), |count| counted(count, "template") + &fetched.unwrap_or_default());
            json.push(
                json!({"name": source.name, "catalogUrl": source.location, "templateCount": count, "ageInDays": age}),
            );
            rows.push([source.name, state, excerpt(&source.location, 200)]);
        }
        Output::new(
            if rows.is_empty() {
                format!("No catalogs yet: {}", self.hint("catalog add URL|PATH"))
            } else {
                table(rows)
            },
            json,
        )
    }

    fn add_source(&self, library: &Library, given: &str, name: Option<Slug>) -> Result<Output> {
        share::ensure_named_by_user(self.console, given)?;
        let place = match place_of(self.console.site, given)? {
            Place::File(folder) if folder.is_dir() => Place::File(folder.join("catalog.json")),
            place => place,
        };
        ensure!(
            !place.is_remote() || !has_secret(given),
            "the address holds a secret, and would be stored as plain text"
        );
        let (file, listings) = library.fetch(&place)?;
        let own = tree::text(&file["name"]).to_lowercase();
        let own = joined(own.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(4), "-");
        let name = name.or(own.parse().ok()).map_or("catalog".into(), |name| name.to_string());
        let (location, sources) = (place.to_string(), library.sources());
        let mut names = [name.clone()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
        let name = names
            .find(|name| sources.iter().all(|it| it.name != *name || it.location == location))
            .unwrap_or(name.clone());
        let mut output = self.change_user([UserEdit::AddSource { name, location, templates: listings.len() }])?;
        output.text += &format!("\n{}", self.listed(&listings));
        Ok(output)
    }

    /// A remote catalog is fetched if there is no copy, or the copy is stale.
    fn browse(&self, library: &Library, sources: &[Source], with_own: bool, words: &[String]) -> Output {
        let user = &self.current.user;
        let is_stale = |days: u64| {
            settings::is_on(user, "remoteSources.settings.autoRefresh")
                && days as f64 >= settings::number(user, "remoteSources.settings.refreshIntervalDays")
        };
        let listings = |source: &Source| {
            let is_due = |place: &Place| place.is_remote() && library.age(place).is_none_or(is_stale);
            let fetched = source.place().and_then(|place| match library.known(source) {
                Some(known) if !is_due(&place) => Ok(known),
                _ => Ok(library.fetch(&place)?.1),
            });
            let fetched = fetched.inspect_err(|error| library.warnings.borrow_mut().push(format!("{error:#}")));
            (source.name.clone(), fetched.ok().or_else(|| library.known(source)).unwrap_or_default())
        };
        let (mut text, mut json) = (String::new(), Vec::new());
        for (name, mut listings) in
            sources.iter().map(listings).chain(with_own.then(|| ("built in, and yours".into(), library.own())))
        {
            listings.retain(|listing| listing.matches(words));
            text += &section(&name, self.listed(&listings));
            for listing in &listings {
                let mut entry = json!(listing);
                entry["source"] = json!(name);
                json.push(entry);
            }
        }
        Output::new(
            if json.is_empty() {
                "No template was found.".into()
            } else {
                text + &self.hint("template show NAME") + " previews one."
            },
            json,
        )
    }

    fn refresh(&self, library: &Library, sources: &[Source]) -> Output {
        let (mut lines, mut json, mut is_failure) = (Vec::new(), Vec::new(), false);
        for source in sources {
            let before = library.known(source).unwrap_or_default();
            let fetched = source.place().and_then(|place| Ok((library.fetch(&place)?.1, library.is_fresh(&place))));
            let Ok((after, true)) =
                fetched.inspect_err(|error| library.warnings.borrow_mut().push(format!("{error:#}")))
            else {
                lines.push(format!("{}: not refreshed", source.name));
                is_failure = true;
                continue;
            };
            let count = counted(after.len(), "template");
            let gone: Vec<_> =
                before.iter().filter(|old| after.iter().all(|new| new.id != old.id)).map(|old| &old.id).collect();
            let is_known = |new: &Listing| {
                before
                    .iter()
                    .any(|old| (&old.id, &old.version, &old.checksum) == (&new.id, &new.version, &new.checksum))
            };
            let news: Vec<_> = after.iter().filter(|new| !is_known(new)).cloned().collect();
            lines.push(format!("{}: {count}, {} new or changed, {} gone", source.name, news.len(), gone.len()));
            lines.extend((!news.is_empty()).then(|| self.listed(&news)));
            json.push(json!({"name": source.name, "templateCount": after.len(), "changed": news, "gone": gone}));
        }
        Output {
            is_failure,
            ..Output::new(if lines.is_empty() { "No catalogs yet.".into() } else { lines.join("\n") }, json)
        }
    }
}
