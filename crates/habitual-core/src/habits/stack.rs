//! A project's languages, frameworks and tools, from its own files. What the agent runs is no evidence.

mod manifest;

use crate::event::text::among;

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
    sinatra Sinatra,laravel/framework Laravel,symfony/framework-bundle Symfony,github.com/labstack/echo Echo,\
    github.com/gofiber/fiber Fiber,github.com/go-chi/chi chi,org.springframework.boot Spring Boot,org.springframework Spring,\
    io.quarkus Quarkus,io.micronaut Micronaut,io.ktor Ktor,flutter Flutter,phoenix Phoenix,ecto_sql Ecto,\
    microsoft.net.sdk.web ASP.NET Core,microsoft.entityframeworkcore Entity Framework";
const TOOLS: &str = "vite Vite,webpack webpack,rollup Rollup,vitest Vitest,jest Jest,mocha Mocha,@playwright/test Playwright,\
    cypress Cypress,eslint ESLint,prettier Prettier,@biomejs/biome Biome,pytest pytest,ruff Ruff,mypy mypy,tox tox,\
    rspec RSpec,rspec-rails RSpec,phpunit/phpunit PHPUnit,black Black,isort isort,pyright Pyright,org.junit.jupiter JUnit,\
    junit JUnit,xunit xUnit,nunit NUnit";
const TOOL_FILES: &str = "Makefile make,justfile just,Dockerfile Docker,docker-compose.yml Docker,compose.yaml Docker,pom.xml Maven,\
    build.gradle Gradle,build.gradle.kts Gradle,CMakeLists.txt CMake,flake.nix Nix,.pre-commit-config.yaml pre-commit,\
    ruff.toml Ruff,.ruff.toml Ruff,pytest.ini pytest,mypy.ini mypy,tox.ini tox";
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

/// Samples and fixtures use whatever they demonstrate. The folders of a package such as `com.example` are only its name.
pub fn is_own(path: &str) -> bool {
    const FOREIGN: &str =
        "node_modules vendor third_party dist target .venv venv examples example fixtures testdata generated docs";
    let is_package = |folder: &&str| {
        matches!(*folder, "com" | "org") || (matches!(*folder, "java" | "kotlin" | "scala") && path.contains("src/"))
    };
    let folders = path.rsplit_once('/').map_or("", |(folders, _)| folders).split('/');
    !folders.take_while(|folder| !is_package(folder)).any(|folder| among(FOREIGN, folder)) && !path.contains(".min.")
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
            let Some((language, names)) = manifest::read(path, tree) else { continue };
            dependencies.extend(names.iter().map(|name| name.to_lowercase()));
            let is_typed = language == Some("JavaScript") && names.iter().any(|name| name == "typescript");
            declared.extend(if is_typed { Some("TypeScript") } else { language });
        }
        if dependencies.contains("org.springframework.boot") {
            dependencies.remove("org.springframework");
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
        let mut seen = BTreeSet::new();
        let tools =
            managers.chain(used(TOOLS)).chain(by_file).filter(|tool| seen.insert(*tool)).map(String::from).collect();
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
