//! A project's languages, frameworks and tools, from its own files. What the agent runs is no evidence.

use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8Path;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const LANGUAGES: &str = "rs Rust,py Python,ts TypeScript,tsx TypeScript,mts TypeScript,js JavaScript,jsx JavaScript,mjs JavaScript,\
    cjs JavaScript,go Go,java Java,kt Kotlin,swift Swift,rb Ruby,php PHP,cs C#,c C,cpp C++,cc C++,hpp C++,scala Scala,ex Elixir,\
    exs Elixir,dart Dart,lua Lua,zig Zig,hs Haskell,vue Vue,svelte Svelte,sh shell,tf Terraform,r R,jl Julia,sol Solidity";

/// A dependency's name, then ours. Frameworks stand before the tools that test and build.
const FRAMEWORKS: &str = "next Next.js,nuxt Nuxt,react React,vue Vue,svelte Svelte,@angular/core Angular,astro Astro,solid-js Solid,\
    react-native React Native,electron Electron,express Express,fastify Fastify,hono Hono,@nestjs/core NestJS,@prisma/client Prisma,\
    drizzle-orm Drizzle,tailwindcss Tailwind,django Django,flask Flask,fastapi FastAPI,sqlalchemy SQLAlchemy,pydantic Pydantic,\
    torch PyTorch,tensorflow TensorFlow,pandas pandas,click Click,tokio Tokio,axum Axum,actix-web Actix,bevy Bevy,tauri Tauri,\
    sqlx SQLx,diesel Diesel,clap clap,github.com/gin-gonic/gin Gin,github.com/spf13/cobra Cobra,gorm.io/gorm GORM,rails Rails,\
    sinatra Sinatra,laravel/framework Laravel,symfony/framework-bundle Symfony";
const TOOLS: &str = "vite Vite,webpack webpack,rollup Rollup,vitest Vitest,jest Jest,mocha Mocha,@playwright/test Playwright,\
    cypress Cypress,eslint ESLint,prettier Prettier,@biomejs/biome Biome,pytest pytest,ruff Ruff,mypy mypy,tox tox,\
    rspec RSpec,rspec-rails RSpec,phpunit/phpunit PHPUnit";
const TOOL_FILES: &str = "Makefile make,justfile just,Dockerfile Docker,docker-compose.yml Docker,compose.yaml Docker,pom.xml Maven,\
    build.gradle Gradle,build.gradle.kts Gradle,CMakeLists.txt CMake,flake.nix Nix,.pre-commit-config.yaml pre-commit";
/// Within each set, two lock files mean that we cannot tell.
const LOCK_FILES: [&str; 2] = [
    "pnpm-lock.yaml pnpm,yarn.lock yarn,package-lock.json npm,bun.lock bun,bun.lockb bun",
    "uv.lock uv,poetry.lock poetry,Pipfile.lock pipenv,pdm.lock pdm",
];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Stack {
    pub languages: Vec<String>,
    pub frameworks: Vec<String>,
    pub tools: Vec<String>,
}

/// A project's files, as far as stack and style need them.
pub trait Tree {
    /// Relative to the root, without what is ignored or vendored.
    fn paths(&self) -> &[String];
    fn read(&self, path: &str) -> Option<String>;
    /// A JSON, TOML or YAML file, or the plain data in a JavaScript one, which is never run.
    fn settings(&self, path: &str) -> Option<Value>;
}

fn table(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.split(',').filter_map(|entry| entry.split_once(' '))
}

pub fn language_of(path: &Utf8Path) -> Option<&'static str> {
    language_of_extension(path.extension()?)
}

pub fn language_of_extension(extension: &str) -> Option<&'static str> {
    table(LANGUAGES).find(|(known, _)| *known == extension).map(|(_, language)| language)
}

/// Samples and fixtures use whatever they demonstrate.
pub fn is_own(path: &str) -> bool {
    let foreign = [
        "node_modules",
        "vendor",
        "third_party",
        "dist",
        "target",
        ".venv",
        "venv",
        "examples",
        "example",
        "fixtures",
        "testdata",
        "generated",
        "docs",
    ];
    !path.split('/').rev().skip(1).any(|folder| foreign.contains(&folder)) && !path.contains(".min.")
}

impl Stack {
    pub fn of(tree: &dyn Tree) -> Self {
        let mut extensions = BTreeMap::<&str, usize>::new();
        tree.paths()
            .iter()
            .filter_map(|path| Utf8Path::new(path).extension())
            .for_each(|extension| *extensions.entry(extension).or_default() += 1);
        let mut files = BTreeMap::<&str, usize>::new();
        extensions
            .into_iter()
            .filter_map(|(extension, count)| Some((language_of_extension(extension)?, count)))
            .for_each(|(language, count)| *files.entry(language).or_default() += count);
        let total: usize = files.values().sum();
        let mut languages: Vec<_> = files.into_iter().filter(|(_, count)| count * 8 >= total).collect();
        languages.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let mut languages: Vec<_> = languages.into_iter().map(|(language, _)| language).collect();

        let near_top = || tree.paths().iter().filter(|path| path.matches('/').count() <= 2);
        let name = |path: &str| path.rsplit('/').next().unwrap_or(path).to_owned();
        let (mut dependencies, mut declared) = (BTreeSet::new(), Vec::new());
        for path in near_top() {
            let Some((language, names)) = manifest(&name(path), path, tree) else { continue };
            dependencies.extend(names.iter().map(|name| name.to_lowercase()));
            declared.push(if language == "JavaScript" && names.iter().any(|name| name == "typescript") {
                "TypeScript"
            } else {
                language
            });
        }
        if languages.is_empty() {
            languages.extend(declared.into_iter().collect::<BTreeSet<_>>());
        }

        let pinned = tree
            .settings("package.json")
            .and_then(|package| Some(package["packageManager"].as_str()?.split('@').next()?.to_owned()));
        let managers = LOCK_FILES.iter().filter_map(|set| {
            let found: BTreeSet<_> = table(set)
                .filter(|(file, _)| near_top().any(|path| name(path) == *file))
                .map(|(_, manager)| manager)
                .collect();
            table(set)
                .map(|(_, manager)| manager)
                .find(|manager| pinned.as_deref() == Some(manager))
                .or(found.first().copied().filter(|_| found.len() == 1))
        });
        let used =
            |known| table(known).filter(|(dependency, _)| dependencies.contains(*dependency)).map(|(_, name)| name);
        let by_file =
            table(TOOL_FILES).filter(|(file, _)| tree.paths().iter().any(|path| path == file)).map(|(_, tool)| tool);
        let mut tools: Vec<_> = managers.chain(used(TOOLS)).chain(by_file).map(String::from).collect();
        tools.dedup();
        Stack {
            languages: languages.into_iter().map(String::from).collect(),
            frameworks: used(FRAMEWORKS).map(String::from).collect(),
            tools,
        }
    }
}

/// The commands that run the project's tests, as far as its files tell.
pub fn test_commands(tree: &dyn Tree) -> Vec<String> {
    let (stack, has) = (Stack::of(tree), |name: &str| tree.paths().iter().any(|path| path == name));
    let uses = |tool: &str| stack.tools.iter().any(|known| known.eq_ignore_ascii_case(tool));
    let script = tree.settings("package.json").is_some_and(|package| {
        package["scripts"]["test"].as_str().is_some_and(|script| !script.contains("no test specified"))
    });
    let manager = ["pnpm", "yarn", "bun"].into_iter().find(|manager| uses(manager)).unwrap_or("npm");
    let has_target = |file| tree.read(file).is_some_and(|text| text.lines().any(|line| line.starts_with("test:")));
    let known = [
        (script, format!("{manager} test")),
        (uses("vitest"), "vitest".into()),
        (uses("jest"), "jest".into()),
        (has("Cargo.toml"), "cargo test;cargo nextest".into()),
        (has("go.mod"), "go test".into()),
        (uses("pytest") || has("pytest.ini") || has("conftest.py"), "pytest".into()),
        (has_target("Makefile"), "make test".into()),
        (has_target("justfile"), "just test".into()),
    ];
    known.into_iter().filter_map(|(is_there, command)| is_there.then_some(command)).collect()
}

/// The language of a manifest, and the names of its direct dependencies.
fn manifest(name: &str, path: &str, tree: &dyn Tree) -> Option<(&'static str, Vec<String>)> {
    let from_lines = |pick: fn(&str) -> Option<&str>| {
        Some(tree.read(path)?.lines().filter_map(|line| pick(line.trim())).map(String::from).collect())
    };
    let from_settings = || tree.settings(path).map(|settings| dependencies(&settings, false));
    Some(match name {
        "package.json" => ("JavaScript", from_settings()?),
        "composer.json" => ("PHP", from_settings()?),
        "Cargo.toml" => ("Rust", from_settings()?),
        "pyproject.toml" => ("Python", from_settings()?),
        "requirements.txt" | "requirements-dev.txt" => ("Python", from_lines(|line| Some(requirement(line)))?),
        "go.mod" => (
            "Go",
            from_lines(|line| {
                line.trim_start_matches("require ").split(' ').next().filter(|_| !line.ends_with("// indirect"))
            })?,
        ),
        "Gemfile" => ("Ruby", from_lines(|line| line.strip_prefix("gem ")?.split(['"', '\'']).nth(1))?),
        _ => return None,
    })
}

/// The keys and strings under any key that lists dependencies, wherever a manifest nests it.
fn dependencies(value: &Value, is_list: bool) -> Vec<String> {
    match value {
        Value::String(entry) if is_list => vec![requirement(entry).into()],
        Value::Array(entries) => entries.iter().flat_map(|entry| dependencies(entry, is_list)).collect(),
        Value::Object(fields) => {
            let under = |(key, field): (&String, &Value)| match is_list {
                true if field.is_array() => dependencies(field, true),
                true => vec![key.clone()],
                false => dependencies(field, key.to_lowercase().contains("dependenc") || key.starts_with("require")),
            };
            fields.iter().flat_map(under).collect()
        }
        _ => Vec::new(),
    }
}

/// "flask" of "flask[async]>=3".
fn requirement(entry: &str) -> &str {
    entry.split(|c: char| !(c.is_alphanumeric() || "-_.".contains(c))).next().unwrap_or_default()
}
