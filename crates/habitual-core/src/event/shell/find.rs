//! What `find` prints, deletes and runs, with globs standing for the files that it would find.

use super::arguments::Arguments;
use super::output::Stream;
use super::reader::Reader;
use super::{Write, WriteKind, limits, paths};

impl Reader {
    /// Adds the deletions of command number `index`, and gives the commands of its `-exec`s.
    pub fn find(&mut self, index: usize, arguments: &Arguments) -> Vec<Vec<String>> {
        let (mut expression, mut commands) = (Vec::new(), Vec::new());
        let mut args = arguments.args.iter().skip_while(|arg| matches!(arg.as_str(), "-L" | "-H" | "-P" | "-E"));
        while let Some(arg) = args.next() {
            if matches!(arg.as_str(), "-exec" | "-execdir" | "-ok" | "-okdir") {
                commands
                    .push(args.by_ref().take_while(|word| *word != ";" && *word != "+").cloned().collect::<Vec<_>>());
            }
            expression.push(arg.as_str());
        }
        let mut found = globs(&expression);
        found.retain(|glob| self.afford(glob.len()));
        if expression.contains(&"-delete") {
            let removed = found.iter().filter_map(|glob| paths::file(&self.scope.dir, glob));
            self.script.commands[index].writes.extend(removed.map(|path| Write::new(path, WriteKind::Remove)));
        }
        self.output.append(if commands.is_empty() { Stream::paths(found.clone()) } else { Stream::default() });
        if found.is_empty() {
            return commands;
        }
        let pairs = commands.iter().flat_map(|argv| found.iter().map(move |glob| (argv, glob)));
        pairs.take(limits::COMMANDS).map(|(argv, glob)| self.fill(argv, "{}", glob)).collect()
    }
}

/// A glob for each root and name. A root that the expression narrows in ways a glob cannot say is left out, if it is
/// the current folder or has paths cut out of it: to claim all of it would stop commands that steer clear.
fn globs(expression: &[&str]) -> Vec<String> {
    const NEVER_OURS: [&str; 5] = ["node_modules", ".git", "target", "venv", "vendor"];
    let roots = expression.iter().take_while(|word| !word.starts_with(['-', '(', '!'])).count();
    let (roots, tests) = expression.split_at(roots);
    let (mut names, mut narrowed, mut cut, mut depth) = (Vec::new(), false, false, "**/");
    for (at, test) in tests.iter().enumerate() {
        let value = tests.get(at + 1).copied().unwrap_or_default();
        let excludes = at > 0 && matches!(tests[at - 1], "!" | "-not") || tests.get(at + 2) == Some(&"-prune");
        match *test {
            _ if excludes && NEVER_OURS.iter().any(|name| value.contains(name)) => {}
            "-name" | "-iname" if !excludes => names.push(value),
            "-path" | "-ipath" | "-wholename" if !excludes && !value.starts_with('*') => {
                return vec![value.strip_suffix("/*").map_or(value.to_owned(), |folder| format!("{folder}/**"))];
            }
            "-path" | "-ipath" | "-wholename" | "-regex" | "-iregex" => cut = true,
            "-maxdepth" if value == "1" => depth = "",
            "-name" | "-iname" => narrowed = true,
            "-empty" | "-mtime" | "-mmin" | "-newer" | "-size" | "-perm" | "-user" => narrowed |= names.is_empty(),
            _ => {}
        }
    }
    if names.is_empty() {
        names.push("*");
    }
    let roots = if roots.is_empty() { &["."] } else { roots };
    let roots = roots.iter().map(|root| root.trim_end_matches('/')).filter(|root| !(cut || narrowed && *root == "."));
    let globs = roots.flat_map(|root| names.iter().map(move |name| format!("{root}/{depth}{name}")));
    globs.take(limits::LOOP_PASSES).collect()
}
