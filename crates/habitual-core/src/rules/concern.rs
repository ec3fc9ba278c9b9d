//! Tells from a rule's JSON text alone that it cannot concern a call, so that a hook parses a few rules of hundreds.

use memchr::memmem::Finder;

use super::Footprint;
use crate::event::Call;

pub struct Concern {
    /// A rule that holds none of these, nor a command trigger without a program, is of no concern.
    words: Vec<Finder<'static>>,
    keys: Option<[Finder<'static>; 2]>,
}

impl Concern {
    pub fn of(call: &Call, footprint: &Footprint) -> Self {
        let mut words = vec!["\"tool\"".to_owned()];
        if footprint.all().next().is_some() {
            words.push("\"paths\"".into());
        }
        if !footprint.reads.is_empty() {
            words.push("\"read\"".into());
        }
        if !footprint.writes.is_empty() {
            words.push("\"write\"".into());
        }
        if let Some(script) = call.shell().map(|shell| shell.script()) {
            // The closing quote alone, since a rule may give the program's folder too.
            words.extend(
                script
                    .commands
                    .iter()
                    .filter(|command| !command.program.is_empty())
                    .map(|command| format!("{}\"", command.program)),
            );
            words.extend(
                script
                    .commands
                    .iter()
                    .any(|command| matches!(command.program.as_str(), "git" | "gh"))
                    .then(|| "\"publish\"".into()),
            );
            words.sort_unstable();
            words.dedup();
            if script.unreadable || words.len() > 20 || !words.iter().all(|word| word.is_ascii()) {
                words = vec!["\"checks\"".into(), "\"paths\"".into()];
            }
        }
        let keys = call.shell().map(|_| [Finder::new("\"command\""), Finder::new("\"program\"")]);
        Self { words: words.iter().map(|word| Finder::new(word).into_owned()).collect(), keys }
    }

    pub fn may_apply(&self, json: &str) -> bool {
        let json = json.as_bytes();
        let has_any_program =
            |[command, program]: &[Finder; 2]| command.find_iter(json).count() > program.find_iter(json).count();
        self.words.iter().any(|word| word.find(json).is_some()) || self.keys.as_ref().is_some_and(has_any_program)
    }
}
