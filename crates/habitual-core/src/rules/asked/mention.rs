//! Finds where a sentence names a phrase, in any of its forms.

use super::words::words;
use crate::event::text::{among, head, is_cjk};

/// No request is made this often in one sentence.
const MAX_MENTIONS: usize = 12;
/// How far around a mention the sentence is read.
const REACH_CHARS: usize = 200;

const COMMIT_ABROAD: &str = "커밋 コミット 提交 commitea commitear commitealo commitees comitea comitear comitees \
    commita commitar comita comitar commite commitez commiter committe committen committa коммит коммить коммитить \
    закоммить закоммитить закоммитьте закоммитим закоммитишь recommit re-commit";
const PUSH_ABROAD: &str = "푸시 푸쉬 プッシュ 推送 pushea pushear pushealo pushees pusha pushar pushe pushez pushen \
    pousse poussez пуш пушь пушить пушни запушь запушить запушьте запушим force-push re-push";

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Plain,
    Plural,
    Gerund,
    Participle,
}

pub struct Mention<'t> {
    pub phrase: &'t str,
    pub before: &'t str,
    pub word: &'t str,
    pub after: &'t str,
    pub form: Form,
    pub is_in_question: bool,
}

impl<'t> Mention<'t> {
    pub fn is_in_cjk(&self) -> bool {
        self.word.contains(is_cjk)
            || self.before.trim_end().trim_end_matches("git").trim_end().ends_with(is_cjk)
            || self.after.trim_start().starts_with(is_cjk)
    }

    /// The rest of its clause.
    pub fn object(&self) -> Vec<&'t str> {
        words(self.after).into_iter().take_while(|word| !among(", and but then so", word)).collect()
    }
}

/// A quick look, which spares most texts the reading.
pub fn may_name(phrase: &str, text: &str) -> bool {
    !phrase.is_empty() && (text.contains(stem(phrase)) || names_abroad(phrase, text).next().is_some())
}

/// The names of `phrase` in other languages that `text` holds.
fn names_abroad<'t>(phrase: &str, text: &'t str) -> impl Iterator<Item = &'static str> + use<'t> {
    let names = match phrase {
        "commit" if !text.is_ascii() || text.contains("mit") => COMMIT_ABROAD,
        "push" if !text.is_ascii() || text.contains("push") || text.contains("pouss") => PUSH_ABROAD,
        _ => "",
    };
    names.split_ascii_whitespace().filter(move |name| text.contains(name))
}

/// What "merge" and "merging" share.
fn stem(phrase: &str) -> &str {
    phrase.strip_suffix('e').filter(|stem| stem.len() > 2).unwrap_or(phrase)
}

/// In the order in which they stand. One inside a name or a quotation is none.
pub fn mentions<'t>(phrase: &'t str, sentence: &'t str) -> Vec<Mention<'t>> {
    let stem = stem(phrase);
    let mut places = Vec::new();
    for (start, _) in sentence.match_indices(stem) {
        let rest = &sentence[start + stem.len()..];
        let ending = &rest[..rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len())];
        let ending = if stem.ends_with(is_cjk) { "" } else { ending };
        places.extend(form(phrase, stem, ending).map(|form| (start, start + stem.len() + ending.len(), form)));
    }
    for name in names_abroad(phrase, sentence) {
        places.extend(sentence.match_indices(name).map(|(start, _)| (start, start + name.len(), Form::Plain)));
    }
    places.sort_unstable_by_key(|(start, ..)| *start);
    let is_in_question = sentence.trim_end().ends_with(['?', '？']);
    let mention = |(start, end, form): (usize, usize, Form)| {
        let from = sentence[..start].char_indices().nth_back(REACH_CHARS).map_or(0, |(at, _)| at);
        Mention {
            phrase,
            before: &sentence[from..start],
            word: &sentence[start..end],
            after: head(&sentence[end..], REACH_CHARS),
            form,
            is_in_question,
        }
    };
    let mut found: Vec<_> = places.into_iter().rev().map(mention).filter(stands_alone).take(MAX_MENTIONS).collect();
    found.reverse();
    found
}

fn form(phrase: &str, stem: &str, ending: &str) -> Option<Form> {
    let undoubled = stem.chars().next_back().and_then(|last| ending.strip_prefix(last)).unwrap_or(ending);
    match (ending.strip_prefix(&phrase[stem.len()..]), undoubled) {
        (Some(""), _) => Some(Form::Plain),
        (Some("s" | "es"), _) => Some(Form::Plural),
        (_, "ing") => Some(Form::Gerund),
        (_, "ed") => Some(Form::Participle),
        _ => None,
    }
}

fn stands_alone(&Mention { before, word, after, .. }: &Mention) -> bool {
    let joins = |c: char| (c.is_alphanumeric() && !is_cjk(c)) || c == '_' || c == '-';
    let is_called = after.strip_prefix(['.', '(']).is_some_and(|rest| rest.starts_with(|c| joins(c) || c == ')'));
    let is_quoted = before.matches(['"', '“', '”', '「', '」']).count() % 2 == 1;
    let is_in_name = before.ends_with(joins) && !before.ends_with(" --")
        || before.ends_with('.')
        || after.starts_with(joins)
        || is_called;
    !is_quoted && (word.contains(is_cjk) || !is_in_name)
}
