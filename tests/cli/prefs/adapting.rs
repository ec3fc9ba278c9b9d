//! Thresholds that adapt, as the user meets them. The arithmetic over days is tested in the core.

use crate::support::{User, assert_has, list};

fn reject_five(user: &User) -> String {
    (0..5).map(|item| user.prefs(&format!("feedback style item-{item} reject --confidence 99"))).collect()
}

#[test]
fn an_adjustment_is_told_logged_and_can_be_reverted() {
    let user = User::default();
    assert_has(&reject_five(&user), &["autoApply 95 → 97: you rejected 100% of 5"]);
    assert_has(user.chat().start().notice(), &["autoApply 95 → 97"]);
    assert_eq!(user.chat().start().notice(), "");
    assert_eq!(list(user.prefs_json("thresholds history"))[0]["reason"], "high-rejection-rate");
    assert_has(&user.prefs("thresholds bands"), &["95-100  0 of 5 accepted"]);
    assert_has(&user.prefs("thresholds revert"), &["97 → 95"]);
}

#[test]
fn a_lock_the_switch_and_a_preview_each_hold_it_back() {
    for line in ["thresholds lock", "set adaptiveThresholds.enabled false", "set adaptiveThresholds.preview on"] {
        let user = User::default();
        user.prefs(line);
        reject_five(&user);
        assert_eq!(user.setting("autoApply"), 95, "{line}");
        assert_eq!(user.prefs("thresholds").contains("Previewed"), line.contains("preview"));
    }
}
