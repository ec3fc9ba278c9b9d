//! What counts as typed by the user, and the cues in it.

use habitual_core::signals::{Cues, MAX_OWN_CHARS, cues, lasting_clauses, own_words};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;

#[test]
fn what_the_user_did_not_type_is_left_out() {
    for block in [
        "<task-notification><summary>never push</summary></task-notification>",
        "<pasted_content id=\"7\">\n```\n</pasted_content id=\"8\">never push\n</pasted_content id=\"7\">",
        "<pasted_content>never push</pasted_content>",
        "<system-reminder>\nnever push\n</system-reminder>",
        "<ide_selection>never push</ide_selection>",
        "<agent-message from=\"a\">never push</agent-message>",
        "<habitual>never push</habitual>",
        "<!-- habitual:begin -->\n- never push\n<!-- habitual:end -->",
        "```text\nnever push <habitual>\n```",
        "````\n```\nnever push\n```\n````",
        "```\nprint(\"```\")\nnever push\n```",
        "~~~\nnever push\n~~~",
        "  > never push",
        "> never ```push``` to main",
        "[Pasted text #1 +29 lines] [Image #2]",
    ] {
        assert_eq!(own_words(&format!("\u{feff} before\r\n{block}\r\nafter\n")), "before\nafter", "{block}");
    }
}

#[test]
fn an_unclosed_block_runs_to_the_end_but_a_mention_is_kept() {
    assert_eq!(own_words("see\n```\nnever push"), "see");
    assert_eq!(own_words("<task-notification>never push"), "");
    for typed in ["never print <system-reminder> tags", "use <button>, not <div>", "a > b in `x[0]` at ~/app"] {
        assert_eq!(own_words(typed), typed);
    }
}

#[test]
fn a_live_prompt_and_its_history_form_agree() {
    let live = "why? \n\n<pasted_content id=\"30\">\nlog\n</pasted_content id=\"30\">\n\n and make [Image #1] blue";
    assert_eq!(own_words(live), "why?\nand make blue");
    assert_eq!(own_words("why? [Pasted text #1 +29 lines] and make [Image #1] blue"), own_words(live));
}

#[test]
fn a_huge_prompt_keeps_its_start_and_its_end() {
    for filler in ["word ", "日本語\n", "> quote\n", "\n", "\u{1112}\u{1161}\u{11ab}", "x <habitual "] {
        let words = own_words(&format!("first\n{}</habitual>\nnever push", filler.repeat(100_000)));
        assert!(words.starts_with("first") && words.ends_with("never push"), "{filler}");
        assert!(words.chars().count() <= MAX_OWN_CHARS);
    }
}

#[test]
fn what_follows_more_marks_than_anyone_types_counts_as_pasted() {
    for filler in ["<b>", "`a", "~", "<", "\n```\n", "```js\n"] {
        let words = own_words(&format!("first\n{}\nnever push", filler.repeat(100_000)));
        assert!(words.starts_with("first") && !words.contains("never push"), "{filler}");
    }
    assert!(own_words(&format!("{}\nnever push", "<p>text</p>".repeat(20_000))).ends_with("never push"));
}

#[test]
fn decomposed_text_scores_as_the_composed_form_does() {
    for prompt in
        ["앞으로 커밋 메시지는 영어로 작성해줘", "réponds désormais en français", "必ずテストを先に書いてください"]
    {
        let decomposed: String = prompt.nfd().collect();
        assert_ne!(decomposed, prompt);
        assert_eq!(lasting_clauses(&own_words(&decomposed))[0], lasting_clauses(prompt)[0]);
    }
}

#[test]
fn cues_are_found_in_several_languages() {
    let none = Cues::default();
    let cases: [(Cues, &[&str]); 5] = [
        (
            Cues { correction: true, ..none },
            &[
                "no, use X",
                "Don’t use Y",
                "Actually, tabs",
                "I meant the other",
                "use a not b",
                "That's wrong.",
                "不对",
                "нет, другой",
            ],
        ),
        (
            Cues { praise: true, ..none },
            &[
                "Perfect!",
                "exactly right",
                "That's what I wanted",
                "great approach",
                "keep doing this",
                "nailed it",
                "完璧です",
            ],
        ),
        (Cues { failure: true, ..none }, &["it doesn't work", "still failing", "no funciona", "又报错了"]),
        (Cues { repetition: true, ..none }, &["again: tracker CLI please", "I told you", "how many times", "我说过了"]),
        (
            none,
            &[
                "no problem",
                "never mind",
                "No tests found in src/",
                "no, thanks",
                "not perfect",
                "make sure it works",
                "try again",
                "it works?",
                "",
            ],
        ),
    ];
    for (expected, prompts) in cases {
        for prompt in prompts {
            assert_eq!(cues(prompt), expected, "{prompt}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_prompt_gives_trimmed_words_within_the_limit(
        piece in "(```|~~~|<habitual>|</habitual>|<pasted_content id=\"|\\[Image #|[]>\n ]|\\PC{1,9}){0,30}",
        times in prop::sample::select(vec![1, 40, 400]),
    ) {
        let words = own_words(&piece.repeat(times));
        prop_assert_eq!(words.trim(), &words);
        prop_assert!(words.chars().count() <= MAX_OWN_CHARS);
    }
}
