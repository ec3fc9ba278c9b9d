//! The report's page, in a real browser.

use std::os::unix::fs::MetadataExt;

use serde_json::json;

use crate::harness::scratch::{Scratch, succeed};

#[test]
#[ignore = "needs Chromium: run scripts/test"]
fn hostile_text_in_a_rule_stays_text() {
    let user = Scratch::create();
    let attack =
        "</td></table></svg><script>document.title='hacked'</script><img src=x onerror=\"document.title='hacked'\">";
    let rule = json!({"id": "</title><b>", "text": attack, "checks": [{"finish": {"matching": "<iframe src=x>"}}]});
    user.write(".claude/habitual/rules.json", &json!({"rules": [rule]}).to_string());
    succeed(user.command(env!("CARGO_BIN_EXE_habitual")).args(["report", "--html", "page.html"]));
    // The page's own policy forbids scripts, and would hide a fault in the escaping.
    let page = fs_err::read_to_string(user.project.join("page.html")).unwrap();
    user.write("page.html", &page.replace("Content-Security-Policy", "x"));

    let mut browser = user.command("chromium");
    browser.args("--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync --disable-quic".split(' '));
    // Chromium's sandbox refuses to start for root.
    browser.args((user.home.metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    let dom = succeed(browser.arg("--dump-dom").arg(user.project.join("page.html")));
    assert!(dom.contains("<title>habitual: app</title>") && dom.contains("&lt;script&gt;document.title="), "{dom}");
    assert!(["<script", "<img", "<iframe", "<b>"].iter().all(|tag| !dom.contains(tag)), "{dom}");
    assert_eq!(dom.matches("<svg").count(), 5);
}
