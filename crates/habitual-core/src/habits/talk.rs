//! What a prompt shows about how the user talks and what they ask for, by keywords in English and Korean.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    // What is asked for.
    FileOperations,
    Debugging,
    Testing,
    Documentation,
    Refactoring,
    Git,
    // How replies should be.
    Brief,
    Detailed,
    Formal,
    Casual,
    // Kinds of correction.
    TooComplex,
    OutOfScope,
    Revert,
    /// A question about the cause or the reasoning.
    Why,
}

use Mark::*;

pub const CATEGORIES: [Mark; 6] = [FileOperations, Debugging, Testing, Documentation, Refactoring, Git];

/// A phrase starts at the start of a word, and with a trailing space ends at the end of one. Tone needs a word about
/// the reply beside it, since "shorter" alone is as often about a button.
const PHRASES: [(Mark, &str); 14] = [
    (
        FileOperations,
        "create a file|create a new file|new file|delete the file|rename the file|move the file|copy the file|read the file|open the file|folder|directory|파일|폴더",
    ),
    (
        Debugging,
        "fix |fixing|bug |bugs |debug|error|crash|broken|fails |failing|exception|not working|doesnt work|버그|에러|오류|고쳐|디버",
    ),
    (Testing, "test |tests |testing|coverage|pytest|테스트"),
    (Documentation, "docs |document |documentation|readme|docstring|changelog|문서|주석"),
    (Refactoring, "refactor|clean up|cleanup|restructure|extract |rename |deduplicate|리팩|정리해"),
    (Git, "commit|push |rebase|merge |branch|pull request|git |커밋|푸시|브랜치|머지"),
    (
        Brief,
        "be brief|be concise|more concise|too verbose|less verbose|too wordy|too long didnt|tldr|keep it short|keep it brief|shorter answer|shorter repl|shorter please|answer briefly|answer is too long|reply is too long|response is too long|thats too long|answers short|replies short|짧게|간결하게|너무 길",
    ),
    (
        Detailed,
        "more detail |more detailed|in detail |explain more|elaborate|too brief|too terse|자세하게|자세히|상세히",
    ),
    (Formal, "be formal|more formal|formal tone|too casual|존댓말|존대말"),
    (Casual, "be casual|more casual|casual tone|too formal|less formal|반말"),
    (
        TooComplex,
        "too complex|too complicated|overengineer|over engineer|overkill|overcomplicat|keep it simple|simplify that|simplify this|make it simpler|너무 복잡|단순하게|과해",
    ),
    (
        OutOfScope,
        "didnt ask|did not ask|never asked|not what i asked|out of scope|dont add that|only what i asked|only do what|who asked|stick to the task|시키지 않|요청하지 않|시킨 것만|요청한 것만",
    ),
    (
        Revert,
        "revert|undo that|undo this|undo it|undo the|roll back|rollback|put it back|change it back|되돌려|원래대로|롤백",
    ),
    (
        Why,
        "why did|why was|why does|why is|what caused|root cause|what was the cause|what was wrong|explain why|왜 |원인",
    ),
];

pub fn marks(words: &str) -> Vec<Mark> {
    let mut text = String::from(" ");
    for word in words
        .to_lowercase()
        .replace(['\'', '’'], "")
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
    {
        text.extend([word, " "]);
    }
    // Compared at the start of each word by first letter, which is far quicker than a search for each phrase.
    let starts: Vec<_> = text.match_indices(' ').map(|(at, _)| at + 1).filter(|at| *at < text.len()).collect();
    let is_asked = |phrase: &str| {
        let mut found = starts
            .iter()
            .filter(|at| text.as_bytes()[**at] == phrase.as_bytes()[0] && text[**at..].starts_with(phrase));
        found.any(|at| {
            !["dont ", "not ", "no "].iter().any(|negation| text[..*at].ends_with(&format!(" {negation}")))
                || phrase.starts_with("over")
        })
    };
    let mut marks: Vec<_> =
        PHRASES.iter().filter(|(_, phrases)| phrases.split('|').any(is_asked)).map(|(mark, _)| *mark).collect();
    if matches!(text.trim(), "shorter" | "too long" | "too long shorter") {
        marks.push(Brief);
    }
    marks
}

impl Mark {
    pub fn name(self) -> &'static str {
        match self {
            FileOperations => "file operations",
            Debugging => "debugging",
            Testing => "testing",
            Documentation => "documentation",
            Refactoring => "refactoring",
            Git => "git",
            Brief => "brief",
            Detailed => "detailed",
            Formal => "formal",
            Casual => "casual",
            TooComplex => "too complex",
            OutOfScope => "out of scope",
            Revert => "revert",
            Why => "why",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prompts_are_marked_in_both_languages() {
        for (prompt, expected) in [
            ("Fix the failing tests", &[Debugging, Testing][..]),
            ("That's too complicated, I didn't ask for it. Revert!", &[TooComplex, OutOfScope, Revert]),
            ("너무 길어요, 짧게 해줘", &[Brief]),
            ("이 버그 원인이 뭐야?", &[Debugging, Why]),
            ("make the prefix of the latest button shorter", &[]),
            ("don't revert it, and don't be brief", &[]),
            ("don't overengineer", &[TooComplex]),
        ] {
            assert_eq!(marks(prompt), expected, "{prompt}");
        }
    }
}
