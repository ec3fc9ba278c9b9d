//! The question about writing a skill that the model has drafted.

use super::wire::Skill;
use super::{Choice, Facts, Question, Refusal, slug};
use crate::engine::change::Change;
use crate::event::redact::has_secret;
use crate::event::text::{one_line, printable};

pub fn question(Skill { name, description, steps }: &Skill, facts: &Facts) -> Result<Question, Refusal> {
    let (name, description, steps) = (slug(name)?, one_line(description), printable(steps.trim()));
    if description.is_empty() || steps.is_empty() {
        return Err("a skill needs a `description` and `steps`".into());
    }
    // The host would run these when the skill is loaded, before anyone is asked.
    if steps.contains("!`") || steps.contains("```!") || has_secret(&format!("{description}\n{steps}")) {
        return Err("a skill may hold neither a secret nor an inline `!` command".into());
    }
    let text = format!("---\nname: {name}\ndescription: {}\n---\n\n{steps}\n", serde_json::json!(description));
    let write = |folder: camino::Utf8PathBuf| {
        vec![Change::Create { file: folder.join(format!("skills/{name}/SKILL.md")), text: text.clone() }]
    };
    let here = Choice::new(
        "In this project",
        format!("Shared: .claude/skills/{name}/SKILL.md"),
        write(facts.root.join(".claude")),
    );
    let choices = facts.has_project_scope.then_some(here).into_iter().chain([
        Choice::new("Everywhere", "For you, in every project", write(facts.config.into())),
        Choice::new("Skip", "Nothing is written", Vec::new()),
    ]);
    Ok(Question::new(format!("Write this skill, /{name}?\n{description}\n\n{steps}"), choices.collect()))
}
