//! What the host tells a status line command.

use camino::Utf8PathBuf;
use serde_json::Value;

pub struct Status {
    pub model: Option<String>,
    pub folder: Option<Utf8PathBuf>,
    /// All three in percent.
    pub context: Option<f64>,
    pub five_hours: Option<f64>,
    pub seven_days: Option<f64>,
    pub dollars: Option<f64>,
}

impl Status {
    /// What is missing or malformed is left out: a status line has no place for an error.
    pub fn parse(bytes: &[u8]) -> Self {
        let input: Value = serde_json::from_str(&super::json::text(bytes)).unwrap_or_default();
        let text = |pointers: [&str; 2]| pointers.iter().find_map(|pointer| input.pointer(pointer)?.as_str());
        let number = |pointer| input.pointer(pointer).and_then(Value::as_f64);
        Self {
            model: text(["/model/display_name", "/model/id"]).map(String::from),
            folder: text(["/workspace/current_dir", "/cwd"]).map(Into::into),
            context: number("/context_window/used_percentage"),
            five_hours: number("/rate_limits/five_hour/used_percentage"),
            seven_days: number("/rate_limits/seven_day/used_percentage"),
            dollars: number("/cost/total_cost_usd"),
        }
    }
}
