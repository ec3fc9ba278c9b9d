//! Words that judge the agent's reply or work. "Shorter" is as often about a button, and "revert" about a commit, so
//! they count only in a clause that names nothing else.

use super::Mark::{self, *};

/// Words that name no thing. A Korean entry stands for any word that starts with it.
const FILLERS: &str = "a all also always am and any are be been being bit can could do dont even far for from future getting give go i im in is \
    it its just keep less let lets little lot make me more much need no not now of ok okay on overly please pls really should so stay \
    still stop than thanks that thats the these things this those time to too try use very want was way were what will with would you \
    youre your next enough like id little again 좀 더 너무 조금 제발 그냥 앞으로 항상 다시 이제 그거 이거 그건 이건 아니 해 하 써 쓰 줘 주 부탁 \
    마 말 안 않 없 필요 금지 그만 돼 요";
const REPLIES: &str = "answer answers reply replies response responses respond explanation explanations explain tone talk speak \
    답 대답 설명 말해 말투 얘기 알려 반말 존댓말 존대";
const WORK: &str = "change changes edit edits last did made done everything back put roll solution approach code fix seems looks \
    방금 수정 변경 돌려 코드 거 것 걸";
/// With one of these in the prompt, going back is a task or a plan.
const OPERATIONS: &str =
    "if git commit commits migration migrations deploy deployment release transaction 커밋 배포 마이그";
const STATING: &str = "is was are were thats its youre";
const EXCESS: &str = "too less overly so 너무";

/// The marks of a prompt, which is given as the words of each clause.
pub fn marks(clauses: &[Vec<&str>]) -> Vec<Mark> {
    let mut marks = Vec::new();
    for (number, clause) in clauses.iter().enumerate() {
        // A clause that names nothing is short, and one that names the reply says so early.
        let clause = &clause[..clause.len().min(16)];
        for (at, mark) in clause.iter().enumerate().filter_map(|(at, word)| Some((at, keyword(word)?))) {
            marks.extend(match mark {
                Revert | TooComplex | OutOfScope => correction(mark, clause, at, clauses),
                _ => is_about_the_reply(clause, at, &clauses[..number]).then(|| tone(mark, clause, at)).flatten(),
            });
        }
    }
    marks
}

fn keyword(word: &str) -> Option<Mark> {
    const KOREAN: [(Mark, &str); 6] = [
        (Brief, "짧게 간결 간단히"),
        (Detailed, "자세 상세 길어 길다 길게 길고 길네"),
        (Formal, "존댓말 존대"),
        (Casual, "반말"),
        (Revert, "되돌 원래대로 롤백"),
        (TooComplex, "복잡 단순하게 과해"),
    ];
    Some(match word {
        "brief" | "briefer" | "briefly" | "concise" | "concisely" | "short" | "shorter" | "succinct" | "terse" => Brief,
        "detail" | "details" | "detailed" | "elaborate" | "long" | "longer" | "verbose" | "wordy" => Detailed,
        "formal" | "formally" => Formal,
        "casual" | "casually" | "informal" => Casual,
        "revert" | "reverted" | "undo" | "rollback" | "back" => Revert,
        "complex" | "complicated" | "simpler" | "simplify" => TooComplex,
        "scope" => OutOfScope,
        _ if word.is_ascii() => return None,
        _ => KOREAN.iter().find(|(_, words)| has(&[word], words))?.0,
    })
}

fn is_about_the_reply(clause: &[&str], at: usize, earlier: &[Vec<&str>]) -> bool {
    let is_theirs = clause.windows(2).any(|pair| pair[0] == "your" && has(&pair[1..], REPLIES));
    let is_addressed = has(clause, REPLIES) || (has(clause, "be youre") && !has(clause, "it this that should"));
    // After a task, "keep it short" is about what the task makes. After a question it is about the answer.
    let is_no_task = |clause: &Vec<&str>| {
        names_only(clause, REPLIES) || has(&clause[..1], "what why how explain tell") || has(clause, "didnt")
    };
    names_only(if is_theirs { &clause[..at] } else { clause }, REPLIES)
        && (is_addressed || earlier.iter().all(is_no_task))
}

/// Which way the keyword at `at` points.
fn tone(mark: Mark, clause: &[&str], at: usize) -> Option<Mark> {
    let opposite = match mark {
        Brief => Detailed,
        Detailed => Brief,
        Formal => Casual,
        _ => Formal,
    };
    let (word, before) = (clause[at], &clause[..at]);
    let is_excess = has(&before[at.saturating_sub(1)..], EXCESS) || matches!(before, [.., "too", "much" | "many"]);
    match word {
        _ if matches!(clause[..=at], [.., "no", "longer"] | [.., "in", "short" | "brief"] | ["details"]) => None,
        _ if clause.contains(&"enough") => has(before, "not").then_some(mark),
        _ if has(before, "not no") && has(before, STATING) => None,
        _ if is_excess && !word.ends_with(['게', '히']) => Some(opposite),
        _ if is_negated(clause, at) => Some(opposite).filter(|_| mark != Brief),
        "verbose" | "wordy" => Some(if has(before, "be more") { mark } else { opposite }),
        _ if has(before, STATING) || word == "long" || (word.starts_with('길') && word != "길게") => None,
        _ => Some(mark),
    }
}

fn correction(mark: Mark, clause: &[&str], at: usize, prompt: &[Vec<&str>]) -> Option<Mark> {
    let (before, after) = (&clause[..at], &clause[at + 1..]);
    let is_meant = match clause[at] {
        "back" => has(before, "put change roll"),
        "complex" | "complicated" => has(before, EXCESS),
        "scope" => before.ends_with(&["out", "of"]),
        word => !word.starts_with("복잡") || has(before, EXCESS),
    };
    let is_theirs = match mark {
        Revert => matches!(after, ["your", ..] | ["what" | "everything", "you", ..]),
        _ => before.first() == Some(&"your"),
    };
    let is_operation = mark == Revert && prompt.iter().any(|clause| has(clause, OPERATIONS));
    let named: Vec<_> = clause.iter().copied().filter(|word| *word != "out").collect();
    (is_meant && !is_negated(clause, at) && (is_theirs || (names_only(&named, WORK) && !is_operation))).then_some(mark)
}

/// English negates before the word. Korean does after it, up to the next keyword: "반말 말고 존댓말".
fn is_negated(clause: &[&str], at: usize) -> bool {
    let mut after = clause[at..].iter().enumerate().take_while(|(gap, word)| *gap == 0 || keyword(word).is_none());
    has(&clause[..at], "dont not never stop")
        || clause[..at].last() == Some(&"no") && keyword(clause[at]) != Some(Revert)
        || clause[..at].starts_with(&["no", "need"])
        || after.any(|(_, word)| {
            has(&[word], "마 말아 말라 안 않 없 필요없 그만")
                || ["지마", "지말", "말고", "금지"].iter().any(|end| word.contains(end))
        })
}

fn names_only(clause: &[&str], things: &str) -> bool {
    clause.iter().all(|word| keyword(word).is_some() || has(&[word], FILLERS) || has(&[word], things))
}

fn has(words: &[&str], list: &str) -> bool {
    list.split(' ')
        .any(|entry| words.iter().any(|word| *word == entry || (!entry.is_ascii() && word.starts_with(entry))))
}
