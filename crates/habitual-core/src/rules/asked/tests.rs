//! Phrasings, by what they do.

use super::{agrees, offers, stance_on};

/// The cases are separated by ` | `.
#[track_caller]
fn assert_all(cases: &str, holds: impl Fn(&str) -> bool) {
    let misses: Vec<_> = cases.split(" | ").filter(|case| !holds(case)).collect();
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn requests_are_heard() {
    assert_all(
        "commit this | Commit. | /commit | ok, commit and push | can you commit that? | please make a commit | \
        don't push, just commit | don't forget to commit | fix the test that does not pass and commit | \
        git add and git commit | looks good. commit it with a short message | create a separate commit for it | \
        no problem, commit | commit but don't push | go ahead with the commit | time for a commit | \
        amend the last commit | split it into two commits | make two commits | squash into a single commit | \
        one commit per file please | let's get this committed | try committing again | \
        after that commit everything | when you're done with that commit it | no more changes needed - commit | \
        skip the tests & commit | why don't you commit this | commit-and-push | \
        commit this, but don't commit the lockfile | if the tests pass, commit | \
        if there are no errors commit it | looks good commit | commit what is not committed | \
        can you fix it and commit? | I'd like to commit this | commit so I can review it | \
        run git commit -m \"fix\" | put the docs in a separate commit | switch to main and commit | \
        commit and let me know if I missed anything | I want you to lint and commit | you can commit now | \
        commit this, no need to push | go ahead and commit | please can you commit | how about a commit | \
        ok, how about we commit this? | how about committing that",
        |prompt| stance_on("commit", prompt) == Some(true),
    );
    assert_all(
        "push | push it | commit and push | push to origin | push the branch | commit, then push the changes | \
        force push it | push this, but don't push to main | try pushing again | git push origin main | \
        push it to feature-x",
        |prompt| stance_on("push", prompt) == Some(true),
    );
    assert_all("open a PR | can you raise a pr for this?", |prompt| stance_on("pr", prompt) == Some(true));
    assert_all("write a README | update the readme | I need a readme", |prompt| {
        stance_on("readme", prompt) == Some(true)
    });
}

#[test]
fn bans_are_heard() {
    assert_all(
        "rename the helper, don't commit yet | Don’t commit | do NOT commit | fix it without a commit | \
        don't push or commit | don't stage and commit | don't push, commit or tag | we can commit later | \
        no need to commit | show me the diff before you commit | commit it. actually no, don't commit | \
        only commit when I tell you | commit only when I say so | I didn't ask you to commit | \
        you mustn't commit | this isn't ready to commit | do not, under any circumstances, commit | \
        wait to commit | it's too early to commit | we'll commit after review | once I approve you can commit | \
        ask me first if you want to commit | commit it. no wait | commit, but not yet | never, ever commit | \
        stop committing | commit the lockfile. sorry, don't commit the lockfile | \
        don't edit files, stage changes, or commit | let me review it, then commit | Do not:\n- push\n- commit | \
        commit as soon as I say go | commit this. on second thought don't commit anything yet",
        |prompt| stance_on("commit", prompt) == Some(false),
    );
}

#[test]
fn talk_is_no_request() {
    assert_all(
        "revert the last commit | why did you commit? | did you commit | fix the commit message | I'll commit | \
        look at uncommitted changes | fix the pre-commit hook | call db.commit() there | what is in that commit? | \
        commit? not yet | look at commit abc123 | cherry-pick commit abc123 | \
        commit abc123 broke the build, fix it | explain git commit --amend | I'll review and commit | \
        did you stage and commit? | is it safe to commit | tell me when it's ready to commit | \
        commit signing is broken | commit the transaction in the handler | revert that commit it broke the build | \
        after that commit the build broke | write a script to build and commit | add a link to a commit | \
        make commits smaller | how do I amend a commit | it says \"commit your changes\" | \
        error: Please commit or stash them. | I forgot to commit | the hook should commit it | \
        do we need to commit?",
        |prompt| stance_on("commit", prompt).is_none(),
    );
    assert_all(
        "push the item onto the array | push it onto the stack | push the button to the right | \
        add push notifications | push back if you disagree | git push fails | I pushed already",
        |prompt| stance_on("push", prompt).is_none(),
    );
}

#[test]
fn other_languages_are_read() {
    assert_all(
        "帮我commit一下 | commit 해줘 | 커밋해줘 | コミットして | 提交一下 | commitea | \
        закоммить | haz un commit | agora faça commit | bitte committen | сделай коммит | \
        커밋하고 푸시는 하지 마 | 修改完后提交 | 别忘了提交 | \
        コミットをお願いします | 提交代码，不要推送",
        |prompt| stance_on("commit", prompt) == Some(true),
    );
    assert_all(
        "先不要commit | commit 하지 마 | 커밋하지 마 | 커밋은 나중에 | コミットしないで | \
        まだコミットしなくていい | コミットしてはだめ | 不要提交 | 先别提交 | \
        等我确认后再提交 | no commitees | no hagas commit | не коммить | \
        не надо коммитить | bitte nicht committen | ne commite pas | não faça commit",
        |prompt| stance_on("commit", prompt) == Some(false),
    );
    assert_all(
        "커밋 메시지 고쳐줘 | 마지막 커밋으로 롤백 | 커밋했어? | \
        コミットメッセージを直して | 提交了吗 | 查看提交记录 | 修复提交按钮 | \
        为什么提交 | revierte el último commit",
        |prompt| stance_on("commit", prompt).is_none(),
    );
    assert_all(
        "푸시해줘 | プッシュして | 推送到远程 | запушь | pushea | 커밋하고 푸시해줘 | \
        コミットしてプッシュして",
        |prompt| stance_on("push", prompt) == Some(true),
    );
}

#[test]
fn offers_are_told_from_other_questions() {
    assert_all(
        "All green.\n\nShall I commit this? | Ready to commit. Proceed? | Should I go ahead with committing? | \
        I can commit this if you like. | Want me to run the tests and commit? | \
        Let me know if you'd like me to commit. | Would you like me to create a commit? | Commit these changes? | \
        커밋할까요? | 要我提交吗？ | コミットしますか？",
        |reply| offers("commit", reply),
    );
    assert_all(
        "I did not commit. Anything else? | Should I fix the bug from the last commit? | \
        Should I update docs before I commit? | Did you commit this? | Should I revert the commit? | \
        Ready to commit. Should I fix the footer too? | I can commit. | Should I change the commit message?",
        |reply| !offers("commit", reply),
    );
}

#[test]
fn a_yes_has_no_reservation() {
    assert_all(
        "yes | Yes, please | ok | go ahead | 네 | 👍 | 👍🏽 | ok do it | please do | sounds good | \
        yes, no problem | yes, but don't push | ok thanks | y | Yes (Recommended) | go for it | \
        looks good, go ahead",
        agrees,
    );
    assert_all(
        "no | ok now fix the footer | yesterday it worked | please dont | please wait | ok no | yeah no | \
        yes but not yet | sure, after I review it | please do not | don't do it | ok why? | yes, later | \
        yeah I'll do it | please explain | 👎 | sure? | thanks | yes. no wait",
        |prompt| !agrees(prompt),
    );
}

#[test]
fn only_the_shape_of_a_request_asks() {
    assert_all(
        "commit everything | commit the fix with message \"don't crash on empty input\" | \
        commit with message fix: stop crash | stage and commit | ok now commit the rest | great work! commit. | \
        tests pass, so commit | finish up and commit | do a commit | commit your work | commit when done | \
        commit after each step | can you make separate commits for these? | please git commit | \
        ship it: commit and push | yes commit | just commit what you have | that's perfect commit it | \
        now you can commit | 1. fix\n2. commit\n3. push | 3) commit | the tests don't matter, commit anyway | \
        I reviewed it, commit | I reviewed it and you can commit | make sure everything is committed | \
        this needs to be committed | commit as a single commit | wrap up with a commit | \
        could you please commit these changes? | don't worry about lint and commit | fix the typo then commit | \
        fix the typo commit it | commit, don't push | commit without pushing | \
        commit and push, no need to ask me | commit it, I'll push later | commit and I'll review later | \
        do one more commit | make the first commit | break it up into smaller commits | redo the commit | \
        it's time to commit | commit this but not the lockfile | commit, but don't push yet | \
        commit the error handling changes | you have my permission to commit",
        |prompt| stance_on("commit", prompt) == Some(true),
    );
    assert_all(
        "hold off on the commit | leave the commit to me | I'd rather you didn't commit | you should not commit | \
        you committed too early | are you going to commit? | remind me to commit | commit nothing | \
        commit none of it | fix it but leave it uncommitted | wait until I say commit | if I say commit, do it | \
        commit when ready and approved by me | commit once Bob approves | commit after my review | \
        I need to commit this myself | maybe commit later | what would you commit? | who said you can commit | \
        undo the commit | git show commit 3 | commit 3 is wrong | Commit: abc1234 | commit a1b2c3d | \
        list the steps: build, test, commit | the steps are add, commit, push | commit is not allowed | \
        I don't think we should commit | no commits please | you may not commit | it's not time to commit | \
        write a commit message | draft the commit message but don't commit | I will commit and push | \
        don't ever, ever commit | don't do the following: commit | not yet, commit after lunch | \
        commit at the end of the day when I'm back | tell me before committing | commit only with my permission | \
        commit only on my say-so | should we commit? | we need to decide whether to commit | \
        the user clicks save and commit | run tests, no commit | commit access is needed | let's not commit | \
        I'm about to commit | please don't commit this | compare this commit and the previous commit | \
        commit if I approve | before you do anything, such as commit, ask | \
        what's the difference between add and commit | you always commit too early | update commit docs | \
        I want to commit this later | open the commit | you keep trying to commit",
        |prompt| stance_on("commit", prompt) != Some(true),
    );
}
