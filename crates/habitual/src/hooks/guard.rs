//! Keeps a forgetful or misled agent from changing the rules behind the user's back. It is not a sandbox.

use habitual_core::event::shell::{self, Command, INTERPRETERS};
use habitual_core::event::{Call, quotable};
use habitual_core::rules::{Footprint, Touch};

use crate::cli;
use crate::jobs::recall::OUTPUT_PREFERENCES;
use crate::project::real;
use crate::site::Site;
use crate::store::preferences::{self, registry};
use crate::store::rules::PROJECT_FILE;

/// Why the user must be asked about this call, if so.
pub fn objection(site: &Site, call: &Call, footprint: &Footprint) -> Option<String> {
    let by_command = call.shell().and_then(|shell| {
        let script = shell.script();
        let unread = (script.unreadable && shell::names(&shell.line, "habitual")).then(|| shell.line.clone());
        script.commands.iter().find(|command| changes_rules(command)).map(Command::display).or(unread)
    });
    let what = by_command
        .or_else(|| Some(format!("writing {}", footprint.writes.iter().find(|touch| is_ours(site, touch))?.path)))?;
    Some(format!("habitual: only you may change your rules and settings. The agent wants to, by: {}", quotable(&what)))
}

/// The arguments, if this command runs our binary.
pub fn our_arguments(command: &Command) -> Option<&[String]> {
    let launcher =
        command.args.iter().take(2).position(|arg| arg.ends_with("scripts/launch") && arg.contains("habitual"));
    match launcher {
        _ if command.program == "habitual" => Some(&command.args),
        Some(index) if command.program.ends_with("sh") => Some(&command.args[index + 1..]),
        _ => None,
    }
}

fn changes_rules(command: &Command) -> bool {
    // We cannot see what a script does, but one that names a file of ours is most likely editing it.
    let names_ours = |text: &String| {
        (text.contains("habitual/") && text.contains("rules.json"))
            || [preferences::USER_FILE, "project-preferences.json", registry::FILE]
                .iter()
                .any(|name| text.contains(name))
    };
    // Where a variable leads is not known, but the rest of the path tells.
    let writes_ours = command.writes.iter().map(|write| write.path.to_string()).any(|path| {
        path.starts_with('$')
            && (names_ours(&path) || (path.contains("CLAUDE_CONFIG_DIR") && path.contains("/habitual")))
    });
    match our_arguments(command) {
        _ if writes_ours => true,
        Some(args) => cli::may_change(args),
        None => {
            INTERPRETERS.iter().any(|name| command.program.starts_with(name))
                && command.args.iter().chain([&command.input]).any(names_ours)
        }
    }
}

fn is_ours(site: &Site, touch: &Touch) -> bool {
    let files = [
        site.store(),
        site.config.join(OUTPUT_PREFERENCES),
        site.config.join("private-projects.md"),
        site.project.root.join(PROJECT_FILE),
        preferences::user_path(site),
        preferences::project_path(site),
        registry::path(site),
    ];
    let covers = |path: &camino::Utf8Path, ours: &camino::Utf8Path| {
        path.starts_with(ours) || (touch.is_whole_folder() && ours.starts_with(path) && ours.exists())
    };
    let target = real(&touch.path);
    touch.path.ends_with(PROJECT_FILE)
        || touch.path.ends_with(preferences::PROJECT_FILE)
        || files.iter().any(|ours| covers(&touch.path, ours) || covers(&target, &real(ours)))
}
