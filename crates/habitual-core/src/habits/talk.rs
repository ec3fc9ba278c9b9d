//! What a prompt shows about how the user talks and what they ask for, by keywords in English and Korean.

mod feedback;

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

/// A phrase starts at the start of a word, and with a trailing space ends at the end of one. These mean the same
/// whatever stands beside them.
const PHRASES: [(Mark, &str); 10] = [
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
    (Brief, "too long didnt|tldr |tl dr "),
    (TooComplex, "overengineer|over engineer|overkill|overcomplicat|keep it simple"),
    (
        OutOfScope,
        "i didnt ask|i did not ask|i never asked|didnt ask for|didnt ask you|not what i asked|dont add that|only what i asked|only do what|who asked you|stick to the task|시키지 않|요청하지 않|시킨 것만|요청한 것만",
    ),
    (
        Why,
        "why did|why was|why does|why is|what caused|root cause|what was the cause|what was wrong|explain why|왜 |원인",
    ),
];

pub fn marks(words: &str) -> Vec<Mark> {
    let lower = words.to_lowercase().replace(['\'', '’'], "");
    let (mut text, mut clauses) = (String::from(" "), Vec::new());
    for part in lower.split(['.', ',', ';', ':', '!', '?', '\n', '—']) {
        let words: Vec<_> = part.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        words.iter().for_each(|word| text.extend([word, " "]));
        let parts = words.split(|word| matches!(*word, "and" | "but"));
        clauses.extend(parts.filter(|clause| !clause.is_empty()).map(<[_]>::to_vec));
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
    marks.extend(feedback::marks(&clauses));
    marks.sort_unstable();
    marks.dedup();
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

    #[test]
    fn tone_and_corrections_count_only_when_they_are_about_the_agent() {
        for (expected, prompts) in [
            (
                &[Brief][..],
                "shorter|Too long.|concise please|too verbose|verbose|brief|be more concise|don't be so verbose|less detail|\
                 your answers are too long for a phone|fix the bug and be brief|why is it slow? keep it short|\
                 too long, just give me the command|make it shorter|ok so be brief|too much detail|답변이 너무 길어|자세히 설명하지 마",
            ),
            (
                &[Detailed],
                "more detail|explain in more detail please|can you elaborate?|too brief|not detailed enough|좀 더 자세하게 설명해줘",
            ),
            (&[Formal], "formal|use a formal tone|too casual|반말 하지 마|반말하지마|반말 말고 존댓말로 해줘"),
            (&[Casual], "casual please|be less formal|반말로 해|존댓말 쓰지 마세요"),
            (
                &[Revert],
                "no, revert that|undo your changes to the parser|put it back|That did not work, can you revert back?|방금 수정 되돌려줘",
            ),
            (&[OutOfScope], "that's out of scope"),
            (
                &[],
                "add a rollback migration|git revert the last commit|revert that commit|elaborate on the cache layer|\
                 deploy, and if it fails, roll back|add an undo button|the cli.ts file is way too long|add a verbose flag|\
                 write a summary, keep it short|that took too long|that was concise|write a formal proof|go back|\
                 I no longer need that|in short, no|your response handler is too long|\
                 the variable goes out of scope|simplify this regex|변수명 짧게 바꿔줘|짧게 하지 마|되돌리지 마|롤백 스크립트 추가해줘",
            ),
        ] {
            for prompt in prompts.split('|') {
                let found: Vec<_> = marks(prompt).into_iter().filter(|mark| (Brief..Why).contains(mark)).collect();
                assert_eq!(found, expected, "{prompt}");
            }
        }
    }
}
