//! What the host asks the user, and what the user answers.

use serde_json::{Map, Value, json};

/// A permission dialog, or the questions of AskUserQuestion, as the hooks left them.
#[derive(Debug, Clone)]
pub struct Dialog {
    /// The host's whole `can_use_tool` request.
    pub request: Value,
}

pub enum Answer {
    Allow,
    /// No, with no reason given.
    Refuse,
    /// No, with a reason typed.
    RefuseSaying(String),
    /// For each question's text, an option's label or free text.
    Answers(Map<String, Value>),
}

impl Dialog {
    pub fn tool(&self) -> &str {
        self.request["tool_name"].as_str().unwrap()
    }

    pub fn input(&self) -> &Value {
        &self.request["input"]
    }

    /// Why the user is asked, which is where a hook's `ask` puts its reason.
    pub fn reason(&self) -> &str {
        self.request["decision_reason"].as_str().unwrap_or_default()
    }

    /// Each has a `question`, a `header` and `options`. Empty for a permission dialog.
    pub fn questions(&self) -> &[Value] {
        self.input()["questions"].as_array().map_or(&[], Vec::as_slice)
    }

    /// Picks, in every question, the first option whose label holds `words`.
    #[track_caller]
    pub fn choose(&self, words: &str) -> Answer {
        self.answer_each(|question| {
            let mut labels =
                question["options"].as_array().unwrap().iter().filter_map(|option| option["label"].as_str());
            labels.find(|label| label.contains(words)).unwrap_or_else(|| panic!("no {words:?} in {question:#}")).into()
        })
    }

    /// Answers each question with a label or with free text.
    #[track_caller]
    pub fn answer_each(&self, mut answer: impl FnMut(&Value) -> String) -> Answer {
        assert!(!self.questions().is_empty(), "expected questions, not a permission dialog: {:#}", self.request);
        let answers = self.questions().iter().map(|q| (q["question"].as_str().unwrap().into(), answer(q).into()));
        Answer::Answers(answers.collect())
    }

    pub(super) fn response(&self, answer: Answer) -> Value {
        let mut input = self.input().clone();
        match answer {
            Answer::Allow => {}
            Answer::Answers(answers) => input["answers"] = answers.into(),
            Answer::Refuse => return json!({"behavior": "deny", "message": "No"}),
            Answer::RefuseSaying(reason) => {
                return json!({"behavior": "deny", "message": format!("{REJECTED}{reason}")});
            }
        }
        json!({"behavior": "allow", "updatedInput": input})
    }
}

/// What the host's terminal puts before a typed reason. Over this protocol the client supplies the whole message.
const REJECTED: &str = "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a \
    file edit, the new_string was NOT written to the file). To tell you how to proceed, the user said:\n";
