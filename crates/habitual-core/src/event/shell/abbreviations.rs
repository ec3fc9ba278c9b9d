//! Other spellings of the same thing: long options cut short, and built-in aliases of subcommands.

use super::options;

/// The long option that `name` is the start of, if there is just one. Git and GNU programs accept that.
pub fn long_option<'a>(program: &str, subcommand: Option<&str>, name: &'a str) -> &'a str {
    let known = if program == "git" { subcommand.map_or("", git) } else { gnu(options::family(program)) };
    let mut candidates = known.split_ascii_whitespace().filter(|option| option.starts_with(name));
    match (candidates.next(), candidates.next()) {
        (Some(only), None) => only,
        _ => name,
    }
}

/// The usual name of `word`, as subcommand word number `position`.
pub fn subcommand<'a>(program: &str, position: usize, word: &'a str) -> &'a str {
    match (program, position, word) {
        ("gh" | "glab", 1, "new") => "create",
        ("gh" | "glab", 1, "ls") => "list",
        ("gh", 1, "co") => "checkout",
        ("gh", 0, "cs") => "codespace",
        ("gh", 0, "ext" | "extensions") => "extension",
        ("gh", 0, "rs") => "ruleset",
        ("npm" | "pnpm", 0, "t" | "tst") => "test",
        _ => word,
    }
}

fn git(subcommand: &str) -> &'static str {
    match subcommand {
        "add" => {
            "all chmod dry-run edit force ignore-errors ignore-missing ignore-removal intent-to-add \
            interactive no-dry-run no-edit no-verbose patch pathspec-file-nul pathspec-from-file refresh \
            renormalize sparse update verbose warn-embedded-repo"
        }
        "apply" => {
            "3way add allow-binary-replacement allow-empty allow-overlap apply binary build-fake-ancestor \
            cached check directory exclude ignore-space-change ignore-whitespace inaccurate-eof include \
            index intent-to-add no-add no-verbose numstat ours quiet recount reject reverse stat summary \
            theirs unidiff-zero union unsafe-paths verbose whitespace"
        }
        "branch" => {
            "abbrev all color column contains copy create-reflog delete edit-description force format \
            ignore-case list merged move no-contains no-merged no-verbose omit-empty points-at quiet \
            recurse-submodules remotes set-upstream set-upstream-to show-current sort track unset-upstream \
            verbose with without"
        }
        "checkout" => {
            "conflict detach force guess ignore-other-worktrees ignore-skip-worktree-bits merge no-guess \
            orphan ours overlay overwrite-ignore patch pathspec-file-nul pathspec-from-file progress quiet \
            recurse-submodules theirs track"
        }
        "cherry-pick" => {
            "abort allow-empty allow-empty-message cleanup commit continue edit empty ff gpg-sign \
            keep-redundant-commits mainline no-commit no-edit no-ff no-gpg-sign no-signoff quit \
            rerere-autoupdate signoff skip strategy strategy-option"
        }
        "clean" => "dry-run exclude force interactive no-quiet quiet",
        "commit" => {
            "ahead-behind all allow-empty allow-empty-message amend author branch cleanup date dry-run edit \
            file fixup gpg-sign include interactive long message no-edit no-gpg-sign no-post-rewrite \
            no-signoff no-verbose no-verify null only patch pathspec-file-nul pathspec-from-file porcelain \
            post-rewrite quiet reedit-message reset-author reuse-message short signoff squash status \
            template trailer untracked-files verbose verify"
        }
        "merge" => {
            "abort allow-unrelated-histories autostash cleanup commit continue edit ff ff-only file gpg-sign \
            into-name log message no-edit no-ff no-gpg-sign no-signoff no-verbose no-verify overwrite-ignore \
            progress quiet quit rerere-autoupdate signoff squash stat strategy strategy-option summary \
            verbose verify verify-signatures"
        }
        "pull" => {
            "all allow-unrelated-histories append autostash cleanup commit deepen depth dry-run edit ff \
            ff-only force gpg-sign ipv4 ipv6 jobs keep log negotiation-tip no-edit no-ff no-gpg-sign \
            no-signoff no-verbose no-verify progress prune quiet rebase recurse-submodules refmap \
            server-option set-upstream shallow-exclude shallow-since show-forced-updates signoff squash stat \
            strategy strategy-option summary tags unshallow update-shallow upload-pack verbose verify \
            verify-signatures"
        }
        "push" => {
            "all atomic branches delete dry-run exec follow-tags force force-if-includes force-with-lease \
            ipv4 ipv6 mirror no-verbose no-verify porcelain progress prune push-option quiet receive-pack \
            recurse-submodules repo set-upstream signed tags thin verbose verify"
        }
        "rebase" => {
            "abort allow-empty-message apply autosquash autostash committer-date-is-author-date continue \
            edit-todo empty exec ff force-rebase fork-point gpg-sign ignore-date ignore-whitespace \
            interactive keep-base keep-empty merge no-ff no-gpg-sign no-signoff no-stat no-verbose no-verify \
            onto preserve-merges quiet quit reapply-cherry-picks rebase-merges rerere-autoupdate \
            reschedule-failed-exec reset-author-date root show-current-patch signoff skip stat strategy \
            strategy-option update-refs verbose verify whitespace"
        }
        "reset" => {
            "hard intent-to-add keep merge mixed no-refresh patch pathspec-file-nul pathspec-from-file quiet \
            recurse-submodules refresh soft"
        }
        "restore" => {
            "conflict ignore-skip-worktree-bits ignore-unmerged merge no-source ours overlay patch \
            pathspec-file-nul pathspec-from-file progress quiet recurse-submodules source staged theirs \
            worktree"
        }
        "rm" => "cached dry-run force ignore-unmatch no-dry-run pathspec-file-nul pathspec-from-file quiet sparse",
        "switch" => {
            "conflict create detach discard-changes force force-create guess ignore-other-worktrees merge \
            no-create orphan overwrite-ignore progress quiet recurse-submodules track"
        }
        "tag" => {
            "annotate cleanup color column contains create-reflog delete edit file force format ignore-case \
            list local-user merged message no-contains no-edit no-merged no-verify omit-empty points-at sign \
            sort trailer verify with without"
        }
        "stash" => "all include-untracked index keep-index message patch quiet staged",
        _ => "",
    }
}

/// A list may be partial, but with an option it holds every other that is the start of it.
fn gnu(program: &str) -> &'static str {
    match program {
        "rm" => "dir force interactive no-preserve-root one-file-system preserve-root recursive verbose version",
        "cp" => {
            "archive attributes-only backup context copy-contents dereference force interactive link \
            no-clobber no-dereference no-preserve no-target-directory one-file-system parents preserve \
            recursive reflink remove-destination sparse strip-trailing-slashes suffix symbolic-link \
            target-directory update verbose version"
        }
        "mv" => {
            "backup context force interactive no-clobber no-target-directory strip-trailing-slashes suffix \
            target-directory update verbose version"
        }
        "ln" => {
            "backup directory force interactive logical no-dereference no-target-directory physical relative \
            suffix symbolic target-directory verbose version"
        }
        "chmod" => "changes no-preserve-root preserve-root quiet recursive reference silent verbose version",
        "chown" => {
            "changes dereference from no-dereference no-preserve-root preserve-root quiet recursive reference \
            silent verbose version"
        }
        "tee" => "append ignore-interrupts output-error version",
        "touch" => "date no-create no-dereference reference time version",
        "sed" => {
            "debug expression file follow-symlinks in-place line-length null-data posix quiet regexp-extended \
            sandbox separate silent unbuffered version"
        }
        "gzip" | "gunzip" => {
            "best decompress fast force keep license list name no-name quiet recursive rsyncable stdout \
            suffix synchronous test verbose version"
        }
        "grep" => {
            "count exclude exclude-dir exclude-from file files-with-matches files-without-match fixed-strings \
            ignore-case include invert-match recursive regexp"
        }
        "tar" => {
            "create delete directory exclude exclude-from extract file files-from list overwrite \
            overwrite-dir remove-files"
        }
        "make" => "always-make directory dry-run file ignore-errors jobs keep-going makefile",
        "patch" => "directory dry-run force forward input output reverse strip",
        "sort" => "key output reverse unique",
        "xz" => "compress decompress force format keep list stdout suffix test",
        _ => "",
    }
}
