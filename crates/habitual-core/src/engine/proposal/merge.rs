//! The question about making one of several rules and lines that say the same.

use super::keep::{Existing, describe};
use super::wire::Merge;
use super::{Choice, Facts, Question, Refusal};
use crate::engine::change::Change;
use crate::event::text::joined;
use crate::rules::{Rule, faults_before_saving};

/// The first place gets the wording. No check is lost: if that place is a line, the first rule stays to carry them.
pub fn question(Merge { places, text }: &Merge, facts: &Facts) -> Result<Question, Refusal> {
    let found = places.iter().map(|place| Existing::at(place, facts)).collect::<Result<Vec<_>, _>>()?;
    let is_repeated = |(index, place): (usize, &Existing)| {
        found[..index].iter().any(|earlier| earlier.describe() == place.describe())
    };
    if found.len() < 2 || found.iter().enumerate().any(is_repeated) {
        return Err("`merge` needs two or more different places".into());
    }
    let stored: Vec<_> = found
        .iter()
        .filter_map(|place| if let Existing::Rule(stored) = place { Some(*stored) } else { None })
        .collect();
    let mut merged = Rule {
        text: text.clone(),
        ..stored.first().map_or(Rule { id: "merged".into(), ..Rule::default() }, |first| first.rule.clone())
    };
    for other in stored.iter().skip(1) {
        merged.absorb(&other.rule);
    }
    if let Some(fault) = faults_before_saving(&merged).pop() {
        return Err(fault);
    }

    // Removals first, so that rewording cannot make the first line look like one of the others.
    let mut changes: Vec<_> = found[1..].iter().map(Existing::removal).collect();
    if let Existing::Line(file, statement) = &found[0] {
        changes.push(Change::Reword {
            file: file.path.clone(),
            statement: statement.text.clone(),
            wording: Some(text.clone()),
        });
    }
    if let Some(carrier) = stored.first().filter(|_| matches!(found[0], Existing::Rule(_)) || !merged.checks.is_empty())
    {
        changes.push(Change::keep(merged.clone(), carrier.scope));
    }
    let listed = joined(found.iter().map(|place| format!("- {}", place.describe())), "\n");
    let choices = vec![
        Choice::new("Merge", "The first takes the wording, and the others go", changes),
        Choice::new("Leave", "Nothing changes", Vec::new()),
    ];
    Ok(Question::new(format!("Merge these?\n{listed}\nInto: {}", describe(&merged)), choices))
}
