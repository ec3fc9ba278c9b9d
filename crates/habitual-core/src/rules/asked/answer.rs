//! The agent's offer to do something, and the user's yes or no.

use super::bans::awaits_the_user;
use super::lexicon::DEFERRALS;
use super::mention::{may_name, mentions};
use super::words::{any_among, has_phrase, normal, opens_with, sentences, words};
use super::{Reading, Speaker, read};
use crate::event::text::among;

const FIRM: &str = "yes yeah yea yep yup sure absolutely definitely sí sim oui ja да 네 예 응 그래 是 是的 对 はい";
const FIRM_PHRASES: &str = "go ahead, do it, please do, go for it, sounds good, of course, ship it";
/// These are a yes only by themselves: "ok, now fix the footer" turns the page.
const MILD: &str = "y ok okay k alright fine please proceed go lgtm approved confirmed si dale vale давай 好 好的 \
    可以 行 좋아 좋아요 お願いします";
const COURTESIES: &str = ", thanks thank you thx great good looks perfect then";
const REFUSALS: &str = "no nope nah not dont wait stop hold cancel scratch nevermind never nvm nein non não нет \
    不 不要 不用 先不 先不要 等等 等一下 算了 아니 아니요 아직 잠깐 いいえ まだ 待って";
/// With only these beside it, a refusal is of what was just said.
const VAGUE: &str = "actually but yet now just please do it that this on off mind oh hmm sorry right for a sec \
    second moment minute maybe lets rather";

/// A question of only these asks for the go-ahead.
const GOING_ON: &str = "shall should i we do you want would like me to ahead continue sound sounds good it that so";

/// Whether the end of the agent's reply asks if it should do `phrase`.
pub fn offers(phrase: &str, reply: &str) -> bool {
    let ending: Vec<_> = reply.lines().rev().filter(|line| !line.trim().is_empty()).take(3).map(normal).collect();
    let phrase = normal(phrase);
    if !ending.iter().any(|line| may_name(&phrase, line)) {
        return false;
    }
    let mut awaits_a_yes = false;
    for sentence in ending.iter().flat_map(|line| sentences(line).collect::<Vec<_>>().into_iter().rev()) {
        let (is_question, words) = (sentence.contains(['?', '？']), words(sentence));
        awaits_a_yes |= is_question || has_phrase("if you, if youd, let me know, say the word", &words);
        if awaits_a_yes && mentions(&phrase, sentence).iter().any(|it| read(it, Speaker::Agent) == Reading::Asks) {
            return true;
        }
        // A yes would answer this later question, unless it only asks for the go-ahead or adds a choice.
        let asks_to_go_on = words.iter().all(|word| among(MILD, word) || among(GOING_ON, word));
        if is_question && !asks_to_go_on && !opens_with("or and", &words) {
            return false;
        }
    }
    false
}

/// False only if the reply offers nothing, whatever the phrase. It spares a hook the reading of rules.
pub fn may_offer(reply: &str) -> bool {
    reply.contains(['?', '？']) || ["f you", "me know", "the word"].iter().any(|sign| reply.contains(sign))
}

/// Whether a prompt answers yes, and does not take it back or put it off.
pub fn agrees(prompt: &str) -> bool {
    let prompt = normal(prompt).replace(['👍', '👌', '✅'], " ok ");
    let all = words(&prompt);
    let is_mild = |word: &&str| among(MILD, word) || among(COURTESIES, word);
    let opening = all.iter().position(|word| !is_mild(word)).unwrap_or(all.len());
    let says_yes = opens_with(FIRM, &all[opening..])
        || has_phrase(FIRM_PHRASES, &all[opening.saturating_sub(1)..all.len().min(opening + 3)])
            && all.get(opening).is_none_or(|word| among("ahead do for sounds of ship", word))
        || opening == all.len() && any_among(MILD, &all);
    says_yes
        && !sentences(&prompt).next().is_some_and(|first| first.contains(['?', '？']))
        && !sentences(&prompt).any(|sentence| takes_back(&words(sentence)))
        && !awaits_the_user(&all)
        && ![DEFERRALS, "wait first before ill"].iter().any(|list| any_among(list, &all))
}

/// Whether a clause is a bare refusal: "no, wait", "but not yet".
pub fn takes_back(words: &[&str]) -> bool {
    let is_bare =
        |clause: &[&str]| clause.iter().all(|word| [REFUSALS, VAGUE, FIRM, MILD].iter().any(|list| among(list, word)));
    let mut clauses = words.split(|word| among(", but", word));
    any_among(REFUSALS, words) && clauses.any(|clause| any_among(REFUSALS, clause) && is_bare(clause))
}
