//! AskUserQuestion: the one way to show the user something whole and get their answer, even with the sandbox on.

use habitual_core::engine::proposal::Question;
use habitual_core::event::Call;
use serde_json::{Value, json};

pub const TOOL: &str = "AskUserQuestion";
const HEADER: &str = "habitual";

/// The questions of one call, as the model wrote them.
pub struct Dialog(Vec<Value>);

impl Dialog {
    /// `None` unless the call puts at least one question of ours.
    pub fn of(call: &Call) -> Option<Self> {
        let mut input: Value = (call.tool == TOOL).then(|| serde_json::from_str(&call.input).ok())??;
        let questions = std::mem::take(input.get_mut("questions")?.as_array_mut()?);
        questions.iter().any(is_ours).then_some(Self(questions))
    }

    /// The proposal in each question of ours.
    pub fn proposals(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(|question| is_ours(question))
            .map(|question| question["options"][0]["description"].as_str().unwrap_or_default())
    }

    /// The model's other questions.
    pub fn other_questions(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter(|question| !is_ours(question)).filter_map(|question| question["question"].as_str())
    }

    /// The call's input with our wording in place of the model's, and without any answers that it supplied.
    pub fn reworded(self, ours: &[Question]) -> Value {
        let mut ours = ours.iter().map(|Question { text, choices, .. }| {
            let options: Vec<_> = choices
                .iter()
                .map(|choice| json!({"label": choice.label, "description": choice.description}))
                .collect();
            json!({"question": text, "header": HEADER, "options": options, "multiSelect": false})
        });
        let questions =
            self.0.into_iter().filter_map(|question| if is_ours(&question) { ours.next() } else { Some(question) });
        json!({"questions": questions.collect::<Vec<_>>()})
    }
}

fn is_ours(question: &Value) -> bool {
    question["header"].as_str().is_some_and(|header| header.eq_ignore_ascii_case(HEADER))
}

/// Each question with the user's answer, from the tool's result. A dialog that timed out was never submitted.
pub fn answers(result: &str) -> Vec<(String, String)> {
    let result: Value = serde_json::from_str(result).unwrap_or_default();
    let answers = result["answers"].as_object().filter(|_| result["afkTimeoutMs"].is_null());
    answers
        .into_iter()
        .flatten()
        .filter_map(|(question, answer)| Some((question.clone(), answer.as_str()?.into())))
        .collect()
}
