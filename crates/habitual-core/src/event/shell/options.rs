//! Which options of common programs take a value.
//!
//! A table is a list of sections, split by `;`. A section without a label holds anywhere, one labelled `^:` only
//! before the first operand, and one labelled `a|b:` once `a` or `b` is among the first two operands. An option
//! that ends in `?` takes a value only when it is attached, and one that ends in `+` takes two.

use crate::event::text::among;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// `-ab` is `-a -b`.
    Clusters,
    /// `-ab` is one option, the same as `--ab`.
    Words,
    /// An unknown program: a short `-ab` is read both ways.
    Guessed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Attached,
    One,
    Two,
}

impl Takes {
    /// How many of the following arguments are values, when none is attached.
    pub fn arguments(self) -> usize {
        match self {
            Self::Nothing | Self::Attached => 0,
            Self::One => 1,
            Self::Two => 2,
        }
    }
}

/// What the option `name` takes after these operands.
pub fn takes(table: &str, operands: &[&str], name: &str, long: bool, style: Style) -> Takes {
    let applies = |label: &str| match label.trim() {
        "^" => operands.is_empty(),
        label => label.split('|').any(|word| operands.iter().take(2).any(|operand| *operand == word)),
    };
    let sections = table.split(';').filter_map(|section| match section.split_once(':') {
        Some((label, options)) => applies(label).then_some(options),
        None => Some(section),
    });
    let mut options = sections.flat_map(str::split_ascii_whitespace);
    let found = options.find_map(|option| match option.trim_start_matches('-').strip_prefix(name)? {
        _ if style != Style::Words && option.starts_with("--") != long => None,
        "" => Some(Takes::One),
        "?" => Some(Takes::Attached),
        "+" => Some(Takes::Two),
        _ => None,
    });
    found.unwrap_or(Takes::Nothing)
}

/// Whether `word` may be the value of the `option` before it, though no table says so.
pub fn may_be_value(style: Style, option: &str, word: &str) -> bool {
    const USUALLY_VALUED: &str = "-a -c -C -e -f -l -n -o -p -P -r -s -t -u -w --app --cluster --color --config \
        --context --cwd --dir --directory --env --environment --file --filter --format --host --log-level --name \
        --namespace --output --package --path --profile --project --region --stage --target --user --workspace";
    word.starts_with(|c: char| !c.is_alphabetic())
        || word.contains(['/', '.', '='])
        || matches!(word, "true" | "false")
        || style == Style::Guessed && among(USUALLY_VALUED, option)
}

/// Whether every operand names something to run.
pub fn has_targets(program: &str) -> bool {
    matches!(program, "make" | "gmake" | "ninja" | "rake" | "task" | "gradle" | "gradlew" | "mvn" | "mvnw" | "sbt")
}

/// `cargo +nightly`, `bash +e`.
pub fn has_plus_options(program: &str) -> bool {
    matches!(program, "cargo" | "rustup" | "rustc" | "rustfmt" | "bash" | "sh" | "zsh" | "less" | "tail" | "vim")
}

/// The options that change the program's folder, and the operand before which they must stand.
pub fn directory(program: &str) -> (&'static str, usize) {
    match program {
        "git" => ("-C", 0),
        "env" => ("-C --chdir", 0),
        "sudo" => ("-D --chdir", 0),
        "terraform" | "tofu" => ("-chdir", 0),
        "pnpm" => ("-C --dir", 1),
        "yarn" | "bun" => ("--cwd", 1),
        "uv" => ("--directory", 1),
        "make" | "gmake" => ("-C --directory", usize::MAX),
        _ => ("", 0),
    }
}

/// `python3.12` as `python`, `pip3` as `pip`, Homebrew's `gsed` as `sed`.
pub fn family(program: &str) -> &str {
    match program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        family @ ("python" | "pip" | "perl" | "ruby") => family,
        "gsed" | "gawk" | "mawk" | "gtimeout" | "gmake" | "gfind" | "ggrep" | "egrep" | "fgrep" | "gxargs" => {
            &program[1..]
        }
        _ => program,
    }
}

pub fn of(program: &str) -> (Style, &'static str) {
    let program = family(program);
    match (clustered(program), worded(program)) {
        (Some(table), _) => (Style::Clusters, table),
        (_, Some(table)) => (Style::Words, table),
        _ => (Style::Guessed, "--message --title --body --description"),
    }
}

fn worded(program: &str) -> Option<&'static str> {
    Some(match program {
        "find" => {
            "-name -iname -path -ipath -wholename -regex -iregex -type -maxdepth -mindepth -mtime -mmin -atime -ctime \
             -newer -newermt -size -perm -user -group -printf -regextype"
        }
        "go" | "gofmt" | "goimports" => {
            "-C -o -p -run -skip -bench -count -tags -timeout -ldflags -gcflags -mod -coverprofile -coverpkg -cpu -r"
        }
        "terraform" | "tofu" | "terragrunt" => {
            "-var -var-file -target -out -state -backend-config -replace -lock-timeout"
        }
        "java" | "javac" => "-cp -classpath -jar -d -p -m",
        "xcodebuild" => "-scheme -project -workspace -configuration -destination -sdk -target -derivedDataPath",
        "ffmpeg" | "openssl" | "clang-format" | "shfmt" | "sqlite3" | "dotnet" => "",
        _ => return None,
    })
}

fn clustered(program: &str) -> Option<&'static str> {
    Some(match program {
        "git" => {
            "^: -C -c --git-dir --work-tree --namespace --config-env --attr-source;
             commit: -m -F -C -c -t -S? -u? --message --file --author --date --fixup --squash --trailer --template
               --reuse-message --reedit-message --cleanup;
             merge|pull|rebase|cherry-pick|revert: -s -X -S? --strategy --strategy-option --onto --exec;
             merge|tag|stash|notes|cherry-pick|revert: -m --message; merge|tag|notes: -F --file; rebase: -x; tag: -u;
             push: -o --push-option --repo --receive-pack; checkout|worktree: -b -B --orphan --reason;
             switch: -c -C --create --force-create --orphan; restore: -s --source; clean: -e --exclude;
             branch: -u --set-upstream-to --sort --format; status: -u?; config: -f --file --type;
             clone|init: -b -o -c --branch --origin --template; clone|fetch|pull: -j --depth --filter;
             log|show|diff|shortlog|blame|reflog|rev-list: -n -S -G -L -U? -M? --grep --author --since --until
               --max-count --diff-filter;
             grep: -e -f -A -B -C -m"
        }
        "gh" | "glab" => {
            "-R --repo --hostname --title --body --body-file --base --head --label --assignee --reviewer --milestone
               --json --jq --template --search --limit --state --notes --notes-file --subject --description;
             create|new|edit|comment|review|merge: -t -b -F; create|new|edit: -B -H -l -a -r -m -p -T; release: -n;
             list|ls|view: -q -t -L -s -S -l -A; close|reopen: -c -r --comment;
             api|workflow: -X -f -F -H -q -t --method --field --raw-field --header --input --ref"
        }
        "npm" | "npx" => {
            "-C -w -c -m --prefix --workspace --registry --cache --loglevel --userconfig --tag --omit --include --otp
               --access --scope --location --package --call --message --before --install-strategy --script-shell;
             ^: -p"
        }
        "pnpm" | "pnpx" => {
            "-C -F --dir --filter --filter-prod --registry --reporter --loglevel --store-dir --package --tag --access
               --workspace-concurrency --resume-from"
        }
        "yarn" => "--cwd --registry --cache-folder --modules-folder --network-timeout --mutex --tag; dlx: -p --package",
        "bun" | "bunx" => "-F -c -e -p --cwd --filter --config --eval --env-file --registry --package",
        "cargo" => {
            "-C -Z -p -j -F --config --color --manifest-path --package --exclude --features --target --target-dir --bin
               --example --test --bench --profile --jobs --message-format --git --path --registry; watch: -x -s -w"
        }
        "docker" | "podman" | "nerdctl" => {
            "^: -H -c -l --host --context --config --log-level;
             --name --env --env-file --volume --publish --workdir --user --network --entrypoint --platform --mount
               --label --format --filter --file --tag --build-arg --target --profile --project-name
               --project-directory --restart --tail --since;
             run|exec|create: -e -v -p -w -u -l -m -h; build|buildx: -t -f -o; login: -u -p; compose: -p"
        }
        "docker-compose" => {
            "^: -f -p; --file --project-name --profile --env-file --project-directory; run|exec: -e -v -w -u"
        }
        "kubectl" | "oc" => {
            "-n -o -l -c -k -s --namespace --context --kubeconfig --cluster --user --server --as --token --output
               --selector --container --filename --image --patch --type --request-timeout;
             ^: -f -v; apply|create|delete|replace|get|describe|diff: -f; patch: -p"
        }
        "helm" => "-n -f -o --namespace --kube-context --kubeconfig --values --set --version --timeout",
        "make" => "-C -f -I -o -W -j? -l? --directory --file --makefile --include-dir",
        "just" => "-f -d --justfile --working-directory --dotenv-path --shell --set+",
        "mvn" | "mvnw" | "gradle" | "gradlew" => {
            "-D? -P -T -f -s -x -p --exclude-task --tests --projects --project-dir"
        }
        "pip" | "pipx" => {
            "-r -c -e -i -t -f --requirement --constraint --editable --index-url --extra-index-url --target --python
               --proxy --cache-dir --log --timeout --spec"
        }
        "uv" | "uvx" => {
            "-p -r -w --python --directory --project --with --with-requirements --with-editable --from --package --extra
               --group --only-group --env-file --index --index-url --config-file --cache-dir --color"
        }
        "poetry" | "pdm" | "pipenv" | "hatch" => {
            "-C -P -G -E -e --directory --project --group --with --without --python"
        }
        "conda" | "mamba" | "micromamba" => "-n -p -c -f -r --name --prefix --channel --file --cwd",
        "python" | "py" => "^: -m -c -W -X",
        "pytest" => "-k -m -n -p -c -o -W -r --maxfail --tb --ignore --deselect",
        "node" => "^: -e -p -r --eval --print --require --import",
        "perl" | "ruby" => "-e -E -I -M? -m? -i? -F? -x? -C? -r",
        "bash" | "sh" | "zsh" | "dash" | "ksh" | "ash" | "fish" => "^: -o -O --rcfile --init-file",
        "su" | "runuser" | "script" => "-c -s -g -u --command --shell",
        "sudo" | "doas" => "^: -u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir",
        "env" => "^: -u -C -S -P -a --unset --chdir --split-string",
        "time" => "^: -f -o --format --output",
        "timeout" => "^: -k -s --kill-after --signal",
        "nice" | "ionice" => "^: -n -c --adjustment --class",
        "stdbuf" => "^: -i -o -e --input --output --error",
        "exec" => "^: -a",
        "flock" => "-c --command; ^: -w -E --timeout --wait --conflict-exit-code",
        "watch" => "^: -n -d? --interval",
        "xargs" => "^: -I -J -n -P -L -d -a -s -E -i? -l? -e? --max-args --max-procs --delimiter --arg-file",
        "parallel" => "^: -j -n -N -I -a --jobs --halt",
        "strace" | "ltrace" | "caffeinate" | "xvfb-run" => "^: -o -e -s -p -t -w -n --server-args",
        "dotenv" | "dotenvx" => "-e -f -v --env-file",
        "nix-shell" => "--run --command -I -A",
        "concurrently" => "-n -c -p -s --names --prefix-colors --prefix --success",
        "hyperfine" => "-w -r -m -M -p -n --warmup --runs --prepare --export-json --export-markdown",
        "ssh" | "scp" => "-i -o -F -J -l -P -L -R -D",
        "read" | "mapfile" | "readarray" => "-d -n -N -p -t -u",
        "printf" => "^: -v",
        "sed" => "-e -f -l -i? --expression --file",
        "awk" => "-F -v -f -i --file --assign --field-separator --include",
        "grep" => {
            "-e -f -A -B -C -m -d --regexp --file --include --exclude --exclude-dir --max-count --context
               --after-context --before-context"
        }
        "rg" | "ag" => {
            "-e -f -A -B -C -m -g -t -T -r -j -M -E -d --regexp --file --glob --iglob --type --type-not --replace
               --max-count --max-depth --context --color --sort"
        }
        "jq" | "yq" => "-f -L -o --from-file --indent --arg+ --argjson+ --slurpfile+ --rawfile+",
        "head" | "tail" => "-n -c --lines --bytes",
        "cut" => "-d -f -c -b --delimiter --fields",
        "sort" => "-o -k -t -S -T --output --key",
        "uniq" | "column" => "-f -s -w",
        "tmux" => "-s -n -c -t -e -x -y -L -S",
        "diff" => "-U -C -x -I --exclude --label",
        "xxd" | "od" | "hexdump" | "strings" | "base64" => "-l -s -n -w -N -j -t -A",
        "bat" => "-l -r --language --line-range --style",
        "cp" | "mv" | "ln" => "-t -S --target-directory --suffix",
        "install" => "-t -m -o -g -S --target-directory --mode --owner --group",
        "touch" => "-d -t -r --date --reference",
        "truncate" | "shred" => "-s -r -n --size --reference",
        "rsync" => "-e -f --exclude --include --filter --exclude-from --files-from --rsh",
        "tar" => "-f -C -T -X --file --directory --exclude",
        "gzip" | "gunzip" | "pigz" | "unpigz" | "bzip2" | "bunzip2" | "xz" | "unxz" | "lzma" | "unlzma" => {
            "-S -T -p -F --suffix --threads --format"
        }
        "zstd" | "unzstd" | "brotli" => "-o -D -S -T? --output --suffix",
        "unzip" => "-d -x -P",
        "patch" => "-p -i -o -d --input --output --directory",
        "curl" => {
            "-o -X -H -d -u -A -e -b -c -F -T -m -w -x -D -K --output --request --header --data --data-raw --data-binary
               --data-urlencode --json --user --form --upload-file --max-time --retry --url --output-dir"
        }
        "wget" => "-O -o -P -U -T -t --output-document --directory-prefix --header",
        "psql" => "-c -f -d -h -p -U -v -o --command --file",
        "mysql" => "-e -h -u -P -D -p? --execute",
        "prettier" | "eslint" | "black" | "ruff" | "rustfmt" => {
            "-c -l --config --ignore-path --ext --edition --exclude"
        }
        "rm" | "rmdir" | "ls" | "cat" | "tee" | "chmod" | "chown" | "mkdir" | "wc" | "command" | "kill" | "pkill" => "",
        _ => return None,
    })
}
