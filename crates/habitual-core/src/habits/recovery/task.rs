//! What a command tries to get done, so that another way of trying the same is recognised.

use crate::event::paths::base_name;
use crate::event::shell::Command;
use crate::event::text::{among, short_hash};
use crate::habits::commands;

/// Programs that stand in for each other, under the name of the first.
const FAMILIES: [&str; 9] = [
    "npm pnpm yarn bun npx pnpx bunx node deno tsx ts-node jest vitest mocha",
    "python py pip uv uvx poetry pipenv pdm conda pytest tox",
    "bash sh zsh",
    "docker podman docker-compose",
    "make gmake just",
    "gradle gradlew",
    "mvn mvnw",
    "gcc cc clang g++ c++ clang++",
    "apt apt-get",
];
const TEST_RUNNERS: &str = "jest vitest mocha pytest tox unittest nextest";
const LOOKING_PROGRAMS: &str = "whoami id uname hostname printenv command whereis locate ldd lsof ss netstat pgrep ping dig nslookup \
    nproc free pkg-config apt-cache dpkg-query readlink realpath pg_isready journalctl";
const LOOKING_VERBS: &str = "ls list show fetch info view why outdated search status version help tree env doctor ps images logs \
    inspect describe freeze metadata policy ls-remote reflog whoami";
const LOOKING_OPTIONS: &str = "--version -version --help --dry-run --list --collect-only --get --info";

/// It only finds something out, so it is neither a fix nor a step towards one.
pub fn is_probe(command: &Command) -> bool {
    let (program, operands) = (command.program.as_str(), command.operands());
    let has = |options| command.args.iter().any(|arg| among(options, arg));
    let is_looking = match operands[..] {
        _ if has(LOOKING_OPTIONS) || among(LOOKING_PROGRAMS, program) => true,
        _ if among("python node", without_version(program)) && has("-c -e -p") => true,
        _ if among("dpkg rpm ldconfig", program) => has("-l -L -s -q -qa -p"),
        [] if matches!(&command.args[..], [only] if among("-v -V", only)) => !among(TEST_RUNNERS, program),
        ["get", ..] => program == "kubectl",
        ["config", "get", ..] | ["config"] | ["config", _] => true,
        ["run" | "install" | "add", ..] => false,
        _ => operands.iter().take(2).any(|verb| among(LOOKING_VERBS, verb)),
    };
    is_looking || command.args.last().is_some_and(|last| last == "-h") || commands::name(command).is_none()
}

pub struct Task<'c> {
    family: &'c str,
    verb: &'c str,
    targets: Vec<&'c str>,
}

impl<'c> Task<'c> {
    pub fn of(command: &'c Command) -> Self {
        let program = without_version(&command.program);
        let family = FAMILIES.iter().find(|family| among(family, program)).and_then(|family| family.split(' ').next());
        let is_script = |word: &str| word.rsplit_once('.').is_some_and(|(_, end)| among("sh py js mjs ts", end));
        let own = (among(TEST_RUNNERS, program) || is_script(program)).then_some(program);
        let operands = command.operands().into_iter().map(base_name);
        let mut words = own.into_iter().chain(operands.skip_while(|word| among("run exec compose pip", word)));
        let verb = match words.next() {
            Some("i" | "ci" | "add" | "sync") if family.is_some() => "install",
            None if program == "yarn" => "install",
            Some(verb) if among(TEST_RUNNERS, verb) => "test",
            verb => verb.unwrap_or_default(),
        };
        let family = match family {
            // A script is the same task whatever starts it.
            _ if is_script(verb) && (own.is_some() || family.is_some()) => "",
            family => family.unwrap_or(program),
        };
        let is_whole = verb == "build" || (family == "git" && among("push pull commit", verb));
        let targets = words.filter(|word| !is_whole && !among(". ... run test tests requirements.txt", word));
        // "psycopg2-binary==2.9" is another try at "psycopg2".
        let package = |word: &'c str| word.split(['@', '=', '<', '>', '[']).next().unwrap_or(word);
        let targets =
            targets.map(|word| if verb == "install" { package(word).trim_end_matches("-binary") } else { word });
        Self { family, verb, targets: targets.take(6).collect() }
    }

    pub fn is_test(&self) -> bool {
        self.verb == "test"
    }

    /// It changes the surroundings, as no edit to the code would.
    pub fn is_setup(&self) -> bool {
        among("install get up start clean generate migrate", self.verb)
    }

    /// What its success proves. Hashed, since an argument can be a secret.
    pub fn proves(&self) -> Vec<String> {
        let targets = if self.targets.is_empty() { &[""] } else { &self.targets[..] };
        targets.iter().map(|target| key(self.family, self.verb, target)).collect()
    }

    /// What would show that its failure is over: for some tests, all of them passing does too.
    pub fn needs(&self) -> Vec<String> {
        let all_tests = [self.family, "make"].into_iter().filter(|_| self.is_test());
        self.proves().into_iter().chain(all_tests.map(|family| key(family, "test", ""))).collect()
    }
}

fn key(family: &str, verb: &str, target: &str) -> String {
    short_hash([family, verb, target].join(" "))[..6].into()
}

fn without_version(program: &str) -> &str {
    program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}
