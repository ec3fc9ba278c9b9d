//! The `when` condition: the state of the repository where a call acts.

use std::fmt;

use camino::Utf8Path;
use serde::{Deserialize, Serialize};

use super::selection::Selection;
use super::{Checkout, Globs, List, World};
use crate::event::text::joined;

/// All of its fields must hold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct When {
    /// This file of the project exists.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exists: Option<String>,
    /// This file does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<String>,
    /// `main`: the call acts in the main checkout. `held`: in a worktree that another live conversation works in.
    #[serde(skip_serializing_if = "List::is_empty")]
    pub worktree: List,
    /// One of these files is new or differs from its last commit.
    #[serde(skip_serializing_if = "Globs::is_empty")]
    pub changed: Globs,
    /// A folder with one of these manifests has changed on the branch, and the manifest's `version` was not raised.
    #[serde(skip_serializing_if = "List::is_empty")]
    pub unbumped: List,
}

impl When {
    /// The fields that a look at the disk answers. `Some` holds a note for the refusal.
    pub fn at_a_glance(&self, place: &Utf8Path, world: &dyn World) -> Option<String> {
        let exists = |file: &String| world.kind(&world.root().join(file)).is_some();
        let holds = self.exists.as_ref().is_none_or(exists)
            && !self.missing.as_ref().is_some_and(exists)
            && (self.changed.is_empty() || !self.changed.existing(world).is_empty());
        if !holds || self.worktree.is_empty() {
            return holds.then(String::new);
        }
        let (kind, note) = match world.checkout(place)? {
            Checkout::Main => ("main", "in the main checkout"),
            Checkout::Held => ("held", "in a worktree that another conversation is working in"),
            Checkout::Free => return None,
        };
        self.worktree.iter().any(|wanted| wanted == kind).then(|| note.into())
    }

    /// The fields that need git, and so are asked last.
    pub fn on_inspection(&self, selection: impl FnOnce() -> Selection, world: &dyn World) -> Option<String> {
        if !self.changed.is_empty() && !world.is_uncommitted(&self.changed.existing(world)) {
            return None;
        }
        match self.unbumped.is_empty() {
            true => Some(String::new()),
            false => world
                .unbumped(&Some(selection()).filter(|selection| !selection.sets_version)?, &self.unbumped)
                .map(|manifest| format!("the version in {manifest} has not been raised")),
        }
    }

    pub fn fault(&self) -> Option<String> {
        let leaves = |path: &String| path.starts_with(['/', '~']) || path.contains("..");
        match () {
            _ if *self == Self::default() => Some("`when` needs at least one field".into()),
            _ if self.worktree.iter().any(|kind| kind != "main" && kind != "held") => {
                Some("`worktree` is `main` or `held`".into())
            }
            _ if self.exists.iter().chain(&self.missing).chain(self.unbumped.iter()).any(leaves) => {
                Some("the paths of `when` must stay inside the project".into())
            }
            _ => self.changed.fault(),
        }
    }
}

impl fmt::Display for When {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let any =
            |list: &List, frame: fn(String) -> String| (!list.is_empty()).then(|| frame(joined(list.iter(), " or ")));
        let parts = [
            self.exists.as_ref().map(|file| format!("{file} exists")),
            self.missing.as_ref().map(|file| format!("{file} is missing")),
            any(&self.worktree, |kinds| format!("the checkout is {kinds}")),
            any(&self.changed.0, |files| format!("{files} is uncommitted")),
            any(&self.unbumped, |files| format!("a changed folder's {files} has the old version")),
        ];
        formatter.write_str(&joined(parts.into_iter().flatten(), " and "))
    }
}
