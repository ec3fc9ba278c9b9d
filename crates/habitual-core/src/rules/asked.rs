//! Whether a prompt asks for something such as "commit", as against forbidding it or only speaking of it.

use crate::event::text::is_cjk;

const NEGATIONS: &str = "dont not never no without stop avoid skip hold before until cant cannot shouldnt wont nor \
    neither nicht kein keine ohne não nao sem sin nunca pas sans не без non";
/// These put the deed off, or give it to the user.
const DEFERRALS: &str = "later myself tomorrow manually nothing nicht pas";
const DETERMINERS: &str = "the that this last previous latest first which what each every your my one same recent \
    earlier next initial merge of in from per about pre";
const MAKING_VERBS: &str = "make create do open raise submit finish add prepare cut run";
/// After these the word is half of a noun: "commit message", "push notification".
const COMPOUNDS: &str = "message messages msg history hash log hook hooks id sha notification notifications button \
    convention conventions format style template script failed fails is was";
const ENQUIRIES: &str = "why did didnt have has was were how what which where who should is does";
const CJK_NEGATIONS_BEFORE: [&str; 7] = ["不要", "别", "不用", "先不", "不许", "禁止", "我自己"];
const CJK_NEGATIONS_AFTER: [&str; 14] = [
    "ないで",
    "しない",
    "不要",
    "禁止",
    "まだ",
    "メッセージ",
    "信息",
    "记录",
    "지 마",
    "지마",
    "지 말",
    "금지",
    "메시지",
    "나중",
];

fn among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|entry| entry == word)
}

/// `Some(true)` if the prompt asks for `phrase`, `Some(false)` if it forbids it. The last mention decides.
pub fn stance_on(phrase: &str, prompt: &str) -> Option<bool> {
    let (phrase, prompt) = (phrase.to_lowercase(), prompt.to_lowercase().replace(['\'', '’'], ""));
    let mut mentions = sentences(&prompt).flat_map(|sentence| mentions(&phrase, sentence));
    mentions.by_ref().filter_map(|(before, after)| read_mention(before, after)).last()
}

/// Whether the end of the agent's reply asks if it should do `phrase`.
pub fn offers(phrase: &str, reply: &str) -> bool {
    let ending = reply.lines().rev().filter(|line| !line.trim().is_empty()).take(3).collect::<Vec<_>>().join("\n");
    let (phrase, ending) = (phrase.to_lowercase(), ending.to_lowercase().replace(['\'', '’'], ""));
    let is_offer = |sentence: &&str| sentence.contains(['?', '？']) || sentence.contains("let me know if");
    let mut mentions = sentences(&ending).filter(is_offer).flat_map(|sentence| mentions(&phrase, sentence));
    mentions
        .any(|(before, after)| !is_negated(before) && !words(after).first().is_some_and(|next| among(COMPOUNDS, next)))
}

/// Whether a prompt answers yes.
pub fn agrees(prompt: &str) -> bool {
    let prompt = prompt.to_lowercase();
    let words: Vec<_> = words(&prompt).into_iter().filter(|word| *word != ",").take(6).collect();
    let opens_with =
        |phrases: &[&str]| phrases.iter().any(|phrase| format!("{} ", words.join(" ")).starts_with(phrase));
    let firm = "yes yeah yep yup y sure sí sim oui ja да 네 예 응 그래 是 是的 对 はい";
    // "ok, now fix the footer" only turns the page.
    let mild = "ok okay please proceed lgtm si dale 好 好的 可以 좋아 お願いします";
    let assent =
        opens_with(&["go ahead ", "do it ", "please do ", "go for it ", "sounds good ", "ok go ahead ", "ok do it "]);
    assent || words.first().is_some_and(|first| among(firm, first) || (among(mild, first) && words.len() <= 2))
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(['!', '?', ';', '\n', '。', '！', '？', '，']).flat_map(|part| part.split(". "))
}

/// The text before and after each whole-word mention.
fn mentions<'t>(phrase: &str, sentence: &'t str) -> Vec<(&'t str, &'t str)> {
    let joins = |c: char| (c.is_alphanumeric() && !is_cjk(c)) || c == '_' || c == '-';
    let starts = sentence.match_indices(phrase).map(|(start, _)| start).take(50);
    let around = starts.map(|start| (&sentence[..start], &sentence[start + phrase.len()..]));
    let in_name = |before: &str, after: &str| {
        before.ends_with('.')
            || (after.starts_with(['.', '(']) && after[1..].starts_with(|c: char| c.is_alphanumeric() || c == ')'))
    };
    let whole = |(before, after): &(&str, &str)| {
        phrase.contains(is_cjk) || !(before.ends_with(joins) || after.starts_with(joins) || in_name(before, after))
    };
    around.filter(whole).collect()
}

/// Words and commas.
fn words(text: &str) -> Vec<&str> {
    let pieces = text
        .split_inclusive(',')
        .flat_map(|part| part.split(|c: char| !c.is_alphanumeric()).chain(part.ends_with(',').then_some(",")));
    pieces.filter(|word| !word.is_empty()).collect()
}

fn read_mention(before_text: &str, after_text: &str) -> Option<bool> {
    let (before, after) = (words(before_text), words(after_text));
    let clause_after = after.iter().take_while(|word| !among(", and but then so", word));
    let near_after: String = after_text.split(',').next().unwrap_or_default().chars().take(10).collect();
    // "don't commit, push or tag"
    let in_negated_list = before.last() == Some(&",")
        && after.first().is_some_and(|next| among("or nor ,", next))
        && is_negated(before_text.trim_end_matches([',', ' ']));
    if is_negated(before_text)
        || in_negated_list
        || clause_after.take(4).any(|word| among(DEFERRALS, word))
        || CJK_NEGATIONS_AFTER.iter().any(|negation| near_after.contains(negation))
    {
        return Some(false);
    }
    let clause: Vec<_> = before.rsplit(|word| among(", and then", word)).next().unwrap_or_default().to_vec();
    let is_noun = match clause[..] {
        [.., verb, "a" | "an" | "the" | "one" | "new"] | [.., verb, "a", _] => {
            !among(MAKING_VERBS, verb) && !clause.iter().any(|word| among(MAKING_VERBS, word))
        }
        // "fix this commit it" is rare; "revert this commit" is not.
        [.., last] => among(DETERMINERS, last),
        [] => false,
    };
    let is_compound = after.first().is_some_and(|next| among(COMPOUNDS, next));
    let is_enquiry = clause.first().is_some_and(|first| among(ENQUIRIES, first)) || clause.contains(&"how");
    let is_users_deed = matches!(clause[..], [.., "i" | "ill" | "me"] | [.., "i", "will" | "can"]);
    (!(is_noun || is_compound || is_enquiry || is_users_deed)).then_some(true)
}

/// Whether a negation in the words before reaches this far.
fn is_negated(before_text: &str) -> bool {
    let tail: String = before_text.chars().rev().take(6).collect::<Vec<_>>().into_iter().rev().collect();
    if CJK_NEGATIONS_BEFORE.iter().any(|negation| tail.contains(negation) && !tail.contains("忘")) {
        return true;
    }
    let before = words(before_text);
    for (distance, word) in before.iter().rev().take(7).enumerate() {
        // "don't commit and push" forbids both, but "fix what does not build here and commit" asks.
        let joins_two_verbs = distance == 0
            && before.len() >= 3
            && among("dont never not", before[before.len() - 3])
            && !among("does is did are", before[before.len().saturating_sub(4)]);
        if among(", but just then forget so", word) || (*word == "and" && !joins_two_verbs) {
            return false;
        }
        if among(NEGATIONS, word) {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_told_from_a_ban_and_from_a_mention() {
        let asks = [
            "commit this",
            "Commit.",
            "/commit",
            "ok, commit and push",
            "can you commit that?",
            "please make a commit",
            "don't push, just commit",
            "don't forget to commit",
            "fix the test that does not pass and commit",
            "git add and git commit",
            "looks good. commit it with a short message",
            "create a separate commit for it",
            "no problem, commit",
            "commit but don't push",
            "帮我commit一下",
            "commit 해줘",
        ];
        let bans = [
            "rename the helper, don't commit yet",
            "Don’t commit",
            "do NOT commit",
            "fix it without a commit",
            "don't push or commit",
            "don't stage and commit",
            "don't push, commit or tag",
            "we can commit later",
            "no need to commit",
            "show me the diff before you commit",
            "commit it. actually no, don't commit",
            "先不要commit",
            "commit 하지 마",
        ];
        let mentions = [
            "revert the last commit",
            "why did you commit?",
            "did you commit",
            "fix the commit message",
            "I'll commit",
            "look at uncommitted changes",
            "fix the pre-commit hook",
            "call db.commit() there",
            "what is in that commit?",
        ];
        for (prompts, expected) in [(&asks[..], Some(true)), (&bans, Some(false)), (&mentions, None)] {
            prompts.iter().for_each(|prompt| assert_eq!(stance_on("commit", prompt), expected, "{prompt}"));
        }
    }

    #[test]
    fn yes_answers_the_agents_question() {
        assert!(offers("commit", "All green.\n\nShall I commit this?"));
        assert!(!offers("commit", "I did not commit. Anything else?"));
        assert!(["yes", "Yes, please", "ok", "go ahead", "네"].into_iter().all(agrees));
        assert!(!["no", "ok now fix the footer", "yesterday it worked"].into_iter().any(agrees));
    }
}
