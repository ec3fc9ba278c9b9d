//! What a hook tells the host. There is no way to say `allow`: with no opinion, nothing is printed.

use habitual_core::event::text::{excerpt, head, printable};
use serde_json::{Map, Value, json};

/// Past 10,000 characters the host gives the model only a preview.
const MAX_CONTEXT: usize = 9900;

#[derive(Default)]
pub struct Answer {
    /// One line for the user. The model does not see it.
    notice: Option<String>,
    /// For the model. At the end of a turn it sends the model back.
    context: Vec<String>,
    permission: Option<(&'static str, String)>,
    input: Option<Value>,
    /// Answers a slash command in place of the model.
    reply: Option<String>,
}

impl Answer {
    /// Of several notices the first is shown.
    pub fn notify(&mut self, line: &str) {
        self.notice.get_or_insert_with(|| format!("habitual: {}", excerpt(line, 500)));
    }

    pub fn has_notice(&self) -> bool {
        self.notice.is_some()
    }

    /// A notice that takes the place of any other.
    pub fn warn(&mut self, line: &str) {
        self.notice = None;
        self.notify(line);
    }

    pub fn tell_model(&mut self, text: impl Into<String>) {
        self.context.extend(Some(text.into()).filter(|text| !text.is_empty()));
    }

    pub fn deny(&mut self, reason: String) {
        self.permission = Some(("deny", reason));
    }

    pub fn ask(&mut self, reason: String) {
        self.permission.get_or_insert(("ask", reason));
    }

    pub fn replace_input(&mut self, input: Value) {
        self.input = Some(input);
    }

    pub fn reply(&mut self, text: &str) {
        self.reply = Some(printable(text));
    }

    pub fn to_json(&self, event: &str) -> Option<Value> {
        let (mut whole, mut specific) = (Map::new(), Map::new());
        whole.extend(self.notice.iter().map(|notice| ("systemMessage".into(), json!(notice))));
        if !self.context.is_empty() {
            specific.insert("additionalContext".into(), json!(head(&self.context.join("\n"), MAX_CONTEXT)));
        }
        if let Some((decision, reason)) = &self.permission {
            specific.extend([
                ("permissionDecision".into(), json!(decision)),
                ("permissionDecisionReason".into(), json!(reason)),
            ]);
        }
        specific.extend(self.input.iter().map(|input| ("updatedInput".into(), input.clone())));
        if let Some(reply) = &self.reply {
            whole.extend([("decision".into(), json!("block")), ("reason".into(), json!(reply))]);
            specific.insert("suppressOriginalPrompt".into(), json!(true));
        }
        if !specific.is_empty() {
            specific.insert("hookEventName".into(), json!(event));
            whole.insert("hookSpecificOutput".into(), specific.into());
        }
        (!whole.is_empty()).then(|| whole.into())
    }
}
