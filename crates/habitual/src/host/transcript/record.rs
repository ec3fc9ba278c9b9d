//! One line of a transcript. Nearly all of them have the type `user`, and few were typed by a person.

use std::fmt;

use camino::{Utf8Path, Utf8PathBuf};
use habitual_core::engine::capture::Failure;
use habitual_core::event::text::{head, short_hash};
use habitual_core::event::{Act, Call, Message, Outcome, Time, Via};
use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::host::{prompts, tools};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    #[serde(borrow)]
    message: Option<Body<'a>>,
    #[serde(borrow)]
    attachment: Option<Attachment<'a>>,
    #[serde(borrow)]
    tool_use_result: Option<&'a RawValue>,
    uuid: Option<&'a str>,
    timestamp: Option<&'a str>,
    session_id: Option<String>,
    agent_id: Option<String>,
    cwd: Option<Utf8PathBuf>,
    #[serde(rename = "gitBranch")]
    pub branch: Option<String>,
    origin: Option<Origin>,
    prompt_source: Option<&'a str>,
    entrypoint: Option<&'a str>,
    tool_denial_kind: Option<&'a str>,
    user_feedback: Option<String>,
    is_meta: Option<bool>,
    is_sidechain: Option<bool>,
    is_compact_summary: Option<bool>,
}

#[derive(Deserialize)]
struct Body<'a> {
    #[serde(borrow)]
    content: Content<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attachment<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    #[serde(borrow)]
    prompt: Option<Content<'a>>,
    origin: Option<Origin>,
    command_mode: Option<&'a str>,
}

#[derive(Deserialize)]
struct Origin {
    kind: String,
}

/// Plain text is read as one text block.
struct Content<'a>(Vec<Block<'a>>);

#[derive(Default, Deserialize)]
pub struct Block<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    text: Option<String>,
    id: Option<&'a str>,
    name: Option<&'a str>,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
    pub tool_use_id: Option<String>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    is_error: Option<bool>,
}

impl<'a> Record<'a> {
    pub fn at(&self) -> Time {
        self.timestamp.and_then(|text| text.parse().ok()).unwrap_or_default()
    }

    /// What the user typed, if that is what this is. `rejected` describes the call with a given id.
    pub fn message(&self, path: &Utf8Path, rejected: impl Fn(&str) -> Option<String>) -> Option<Message> {
        let (text, rejected) = match self.results().next() {
            Some(_) => {
                let (result, reason) = self.results().find_map(|result| Some((result, self.reason(result)?)))?;
                (reason, Some(result.tool_use_id.as_deref().and_then(rejected).unwrap_or_default()))
            }
            None => (self.prompt()?, None),
        };
        // Editors drive the host through its SDK too, and older versions mark only the entry point.
        let is_scripted = self.origin.is_none()
            && rejected.is_none()
            && self.entrypoint.map_or(self.prompt_source == Some("sdk"), prompts::is_scripted);
        Some(Message {
            session: self.session(path)?,
            at: self.at(),
            via: Via::Transcript,
            mark: short_hash(format!("{} {:?}", self.uuid.or(path.file_stem())?, self.timestamp)),
            text,
            attended: !is_scripted,
            rejected,
        })
    }

    pub fn failure(&self, path: &Utf8Path) -> Option<Failure> {
        let output = self.results().filter_map(Block::error).find(|error| error.starts_with("Exit code "))?;
        Some(Failure { session: self.session(path)?, at: self.at(), output })
    }

    fn session(&self, path: &Utf8Path) -> Option<String> {
        self.session_id.clone().or(path.file_stem().map(String::from))
    }

    fn prompt(&self) -> Option<String> {
        let (content, origin) = match (self.kind, &self.attachment) {
            ("user", _) => (&self.message.as_ref()?.content, &self.origin),
            ("attachment", Some(queued))
                if queued.kind == "queued_command" && queued.command_mode.is_none_or(|mode| mode == "prompt") =>
            {
                (queued.prompt.as_ref()?, &queued.origin)
            }
            _ => return None,
        };
        let is_hosts = [self.is_meta, self.is_sidechain, self.is_compact_summary].contains(&Some(true))
            || self.prompt_source == Some("system")
            || origin.as_ref().is_some_and(|origin| origin.kind != "human");
        let text = content.text().filter(|_| !is_hosts)?;
        if prompts::is_host_made(&text) { prompts::typed_command(&text) } else { Some(text) }
    }

    fn reason(&self, result: &Block) -> Option<String> {
        let in_result = || prompts::rejection_reason(&result.error()?).map(String::from);
        self.user_feedback.clone().filter(|_| self.tool_denial_kind == Some("user-rejected")).or_else(in_result)
    }

    pub fn reply(&self) -> Option<String> {
        self.message.as_ref().filter(|_| self.kind == "assistant")?.content.text()
    }

    pub fn calls(&self) -> impl Iterator<Item = Call> {
        self.blocks("assistant", "tool_use").filter_map(|block| {
            Some(tools::call(
                block.id?,
                block.name?,
                block.input,
                self.cwd.as_deref()?,
                self.agent_id.as_deref().unwrap_or_default(),
            ))
        })
    }

    pub fn results(&self) -> impl Iterator<Item = &Block<'a>> {
        self.blocks("user", "tool_result")
    }

    /// How the call ended (`None` if it was refused), and its error.
    pub fn outcome(&self, call: &Call, result: &Block) -> (Option<Outcome>, String) {
        match result.error() {
            Some(error) if self.tool_denial_kind.is_some() || error.starts_with(prompts::REJECTION) => {
                (None, String::new())
            }
            Some(error) => (Some(Outcome::Failed), head(&error, 4000).into()),
            None if tools::hides_status(call, self.tool_use_result.map_or("null", RawValue::get)) => {
                (Some(Outcome::Unknown), String::new())
            }
            None => (Some(Outcome::Succeeded), String::new()),
        }
    }

    /// What the file held that this `Write` replaced.
    pub fn replaced(&self, call: &Call) -> Option<String> {
        #[derive(Deserialize)]
        struct Written {
            #[serde(rename = "type")]
            kind: String,
            #[serde(rename = "originalFile")]
            original: Option<String>,
        }
        let result = self.tool_use_result.filter(|_| matches!(call.act, Act::Write { .. }))?;
        let Written { kind, original } = serde_json::from_str(result.get()).ok()?;
        (kind == "update").then(|| original.unwrap_or_default())
    }

    fn blocks(&self, record_kind: &str, kind: &'static str) -> impl Iterator<Item = &Block<'a>> + use<'a, '_> {
        let body = self.message.as_ref().filter(|_| self.kind == record_kind);
        body.into_iter().flat_map(|body| &body.content.0).filter(move |block| block.kind == kind)
    }
}

impl Block<'_> {
    fn error(&self) -> Option<String> {
        let content = self.content.filter(|_| self.is_error == Some(true))?;
        Some(serde_json::from_str::<Content>(content.get()).ok().and_then(|content| content.text()).unwrap_or_default())
    }
}

impl Content<'_> {
    fn text(&self) -> Option<String> {
        let texts: Vec<_> =
            self.0.iter().filter(|block| block.kind == "text").filter_map(|block| block.text.as_deref()).collect();
        (!texts.is_empty()).then(|| texts.join("\n"))
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Content<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ContentVisitor)
    }
}

struct ContentVisitor;

impl<'de> Visitor<'de> for ContentVisitor {
    type Value = Content<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("text or content blocks")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Content(vec![Block { kind: "text", text: Some(text.into()), ..Block::default() }]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, blocks: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(blocks)).map(Content)
    }
}
