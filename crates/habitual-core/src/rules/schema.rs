//! Generates schema/rules.schema.json from the types that read the file, so that the two cannot drift apart.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::{FORMAT_VERSION, List, Rule};

impl JsonSchema for List {
    fn schema_name() -> Cow<'static, str> {
        "List".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"description": "Any of these. A list of one may be a plain string.", "type": ["string", "array"], "items": {"type": "string"}})
    }
}

pub fn one_trigger() -> Value {
    ["command", "write", "read", "tool", "finish", "publish"].map(|trigger| json!({"required": [trigger]})).into()
}

#[test]
fn the_committed_schema_is_current() {
    let mut generator = SchemaGenerator::default();
    let schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "habitual rules.json",
        "type": "object",
        "properties": {
            "version": {"const": FORMAT_VERSION},
            "rules": {"type": "array", "items": generator.subschema_for::<Rule>()},
            "off": generator.subschema_for::<List>(),
        },
        "$defs": generator.definitions(),
    });
    let (path, current) =
        (concat!(env!("CARGO_MANIFEST_DIR"), "/../../schema/rules.schema.json"), format!("{schema:#}\n"));
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(path, &current).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == current, "run this test again with UPDATE_SCHEMA=1");
}
