//! The stack and the style, from a project's files and the user's shell.

use serde_json::json;

use super::{brief_after_analysis, web_project};
use crate::support::{User, assert_has, assert_lacks, each, list, scratch};

fn brief_of(files: &[(&str, &str)]) -> String {
    let user = User::default();
    files.iter().for_each(|(path, text)| user.write(path, text));
    brief_after_analysis(&user)
}

#[test]
fn each_formatters_settings_are_read_and_none_is_run() {
    for (code, file, settings, expected) in [
        (
            "a.ts",
            ".editorconfig",
            "root = true\r\n[*]\r\nindent_size = 4\r\n[*.{js,ts}]\r\nindent_style = tab\r\n",
            "tab indent",
        ),
        (
            "a.js",
            "prettier.config.js",
            "require('fs').writeFileSync('ran', '');\nmodule.exports = {\n  semi: false, // ours\n  tabWidth: 8,\n}",
            "8-space indent, double quotes, no semicolons",
        ),
        (
            "a.js",
            "package.json",
            "\u{feff}{\"prettier\": {\"trailingComma\": \"none\"}}",
            "semicolons, no trailing commas",
        ),
        (
            "a.js",
            "eslint.config.mjs",
            "export default [{rules: {\n...base,\n'@stylistic/quotes': ['error', 'single'], semi: 'off', 'brace-style': [2, 'allman']}}]",
            "single quotes, braces on their own line",
        ),
        (
            "a.ts",
            "biome.jsonc",
            "{/* ours */ \"formatter\": {\"indentStyle\": \"space\"}, \"javascript\": {\"formatter\": {\"semicolons\": \"asNeeded\"}}}",
            "2-space indent, double quotes, no semicolons",
        ),
        ("a.rs", "rustfmt.toml", "hard_tabs = true", "Rust style: tab indent"),
        ("a.py", "ruff.toml", "indent-width = 2\n[lint]\nselect = [\"I\"]", "2-space indent, sorted imports"),
    ] {
        let user = User::default();
        user.write(code, "");
        user.write(file, settings);
        assert_has(&brief_after_analysis(&user), &[expected]);
        assert!(!user.project.join("ran").exists());
    }
}

#[test]
fn sampled_files_show_all_seven_habits() {
    let user = User::default();
    let code = "import a from 'a';\nimport b from 'b';\nimport c from 'c';\nimport d from 'd';\nconst list = [\n\t1,\n];\nif (a)\n{\n\tb();\n}\nif (c)\n{\n\td();\n}\n";
    (0..3).for_each(|number| user.write(&format!("{number}.js"), code));
    let expected = [
        "tab indent",
        "single quotes",
        "semicolons",
        "trailing commas",
        "sorted imports",
        "ES imports",
        "braces on their own line",
    ];
    assert_eq!(each(&list(user.json(&["habits"])["style"].take()), "value"), expected);
}

#[test]
fn the_users_own_restyling_beats_the_settings_but_a_formatter_of_the_agents_does_not() {
    let user = User::default();
    web_project(&user);
    let (chat, code) = (user.chat(), "const secretSauce = 'a'\nconst b = 'b'\n");
    for by_the_user in [false, false, true, true] {
        assert!(user.json(&["habits"])["ready"] == json!([]));
        user.write("src/new.ts", code);
        chat.after("Write", json!({"file_path": user.project.join("src/new.ts"), "content": code}));
        user.write("src/new.ts", &(code.replace('\'', "\"") + "\n"));
        if !by_the_user {
            chat.ran("prettier --write .");
        }
        chat.say("next");
    }
    assert_has(&brief_after_analysis(&user), &["double quotes"]);
    assert_eq!(each(&user.queue(), "text"), ["Use double quotes in JS/TS code."]);
    assert_lacks(&user.everything_stored(), &["secretSauce"]);
}

#[test]
fn shell_history_gives_only_the_names_of_programs_that_exist() {
    let user = User::default();
    let now = chrono::Utc::now().timestamp();
    ["alpha", "beta", "gamma", "delta", "stale", "argument"].iter().for_each(|name| user.stub(name, ""));
    for (path, entry) in [
        (
            ".bash_history",
            format!("#{now}\nsudo alpha --password hunter2 'x; argument' \\\nargument\nhunter3\n#1000000000\nstale\n"),
        ),
        (".zsh_history", format!(": {now}:0;cd x && A=1 beta | head\n")),
        (".local/share/fish/fish_history", format!("- cmd: gamma argument\n  when: {now}\n")),
        (".local/share/powershell/PSReadLine/ConsoleHost_history.txt", "delta -x\r\n".into()),
    ] {
        scratch::write(&user.home.join(path), &entry.repeat(6));
    }
    assert_has(&brief_after_analysis(&user), &["often runs: alpha, beta, delta, gamma."]);
    assert_lacks(&user.everything_stored(), &["hunter", "argument"]);
}

#[test]
fn each_kind_of_manifest_gives_its_direct_dependencies() {
    for (file, text, expected) in [
        (
            "pom.xml",
            "<!-- <groupId>io.quarkus</groupId> -->\r\n<groupId>org.springframework.boot</groupId><exclusions><groupId>junit</groupId></exclusions>",
            "Spring Boot, Maven",
        ),
        (
            "build.gradle.kts",
            "// id(\"io.ktor\")\nimplementation(\"org.springframework:spring-core:6\")",
            "Spring, Gradle",
        ),
        ("Pipfile", "[packages]\rdjango = \"*\"\n[dev-packages]\npytest = \"*\"", "Python, Django, pytest"),
        (
            "setup.py",
            "setup(keywords=['django'], install_requires=[\n  'a[b]',\n  'Flask>=3',\n], name='click')",
            "Python, Flask",
        ),
        ("requirements/base.txt", "\u{feff}fastapi==1\r\n# django\r\n", "Python, FastAPI"),
        ("pubspec.yaml", "dependencies:\n  flutter:\n    sdk: flutter\n", "Dart, Flutter"),
        ("mix.exs", "[{:phoenix, \"~> 1.7\"},\n# {:ecto_sql, \"3\"}\n]", "Elixir, Phoenix"),
        (
            "src/App/App.csproj",
            "<Project Sdk=\"Microsoft.NET.Sdk.Web\"><PackageReference Include=\"xunit\" />",
            "C#, ASP.NET Core, xUnit",
        ),
        (
            "go.mod",
            "require (\n\tgithub.com/labstack/echo/v4 v4.1.0\n\tgithub.com/go-chi/chi/v5 v5.0.0\n\tgithub.com/gofiber/fiber/v2 v2.0.0 // indirect\n)",
            "Go, Echo, chi",
        ),
        ("pyproject.toml", "[tool.ruff]\n[tool.pytest.ini_options]\n", "Python, pytest, Ruff"),
    ] {
        assert_has(&brief_of(&[(file, text)]), &[&format!("Stack: {expected}.")]);
    }
}

#[test]
fn a_package_named_example_is_the_projects_own_but_a_folder_of_examples_is_not() {
    let files = [
        ("app/src/main/java/com/example/shop/App.java", ""),
        ("app/src/main/kotlin/example/Main.kt", ""),
        ("examples/src/main/scala/com/example/Demo.scala", ""),
        ("lib/example/demo.py", ""),
    ];
    assert_has(&brief_of(&files), &["Stack: Java, Kotlin."]);
}

#[test]
fn files_written_outside_the_project_are_not_its_stack() {
    let user = User::default();
    web_project(&user);
    let (chat, mut past) = (user.chat(), user.past(1));
    past.typed("go");
    for number in 0..12 {
        chat.edited(&format!("../scratch/{number}.py"));
        past.edited(user.home.join(format!("{number}.py")).to_str().unwrap());
    }
    assert_lacks(&brief_after_analysis(&user), &["Python"]);
}

#[test]
fn a_setting_for_every_file_is_no_fact_where_the_code_contradicts_it() {
    let all = (".editorconfig", "[*]\nindent_style = space\nindent_size = 2\n");
    let python = ("a.py", "if a:\n    b()\n");
    let brief = brief_of(&[all, python, ("a.go", "func a() {\n\tb()\n}\n"), ("a.ts", "")]);
    assert_has(&brief, &["JS/TS style: 2-space indent"]);
    assert_lacks(&brief, &["Go style", "Python style"]);
    assert_has(&brief_of(&[(".editorconfig", "[*.py]\nindent_size = 2\n"), python]), &["Python style: 2-space"]);
}

#[test]
fn the_settings_nearest_to_the_code_count() {
    let (top, web) = ((".prettierrc", "tabWidth: 8"), ("web/.prettierrc", "singleQuote: true"));
    assert_has(&brief_of(&[top, web, ("web/src/a.ts", "")]), &["JS/TS style: single quotes"]);
    assert_lacks(&brief_of(&[top, web, ("web/a.ts", ""), ("api/a.ts", "")]), &["quotes", "indent"]);
}

#[test]
fn spreads_do_not_hide_the_rules_beside_them() {
    let settings = "export default [{ languageOptions: { globals: { ...globals.node } }, \
        rules: { ...preset({ a: 1, b: 2 }).rules, quotes: ['error', 'single'], ...last } }]";
    assert_has(&brief_of(&[("eslint.config.mjs", settings), ("a.js", "")]), &["single quotes"]);
}
