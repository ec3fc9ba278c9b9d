//! Catalogs, from a folder and from a real TLS server.

use std::sync::atomic::Ordering::Relaxed;

use habitual_core::preferences::envelope::checksum;
use serde_json::{Value, json};

use super::server::{Page, Server};
use super::{refused, template};
use crate::support::{User, assert_has, each, list};

fn catalog(templates: Value) -> String {
    json!({"$schema": "claude-template-catalog-v1", "name": "Team Templates", "templates": templates}).to_string()
}

fn expert() -> String {
    template("standard", json!({"version": "1.0.0"}), json!({"profile": {"experienceLevel": "expert"}}))
}

#[test]
fn a_local_catalog_is_added_searched_applied_and_removed() {
    let user = User::default();
    user.write("team/base/one.json", &expert());
    user.write("team/web.json", &template("web", json!({"extends": "standard"}), json!({})));
    user.write(
        "team/catalog.json",
        &catalog(json!([
            {"id": "standard", "sourceUrl": "./base/one.json", "checksum": "sha256:..."},
            {"id": "web", "sourceUrl": "./web.json", "tags": ["React"], "description": "\u{1b}[2JFor the web"},
        ])),
    );
    assert_has(&user.prefs("catalog add team/catalog.json"), &["team-templates, with 2 templates"]);
    assert_eq!(each(&list(user.prefs_json("catalog search react web")), "id"), ["web"]);
    assert!(!user.prefs("catalog browse").contains('\u{1b}'));
    user.prefs("template apply web --yes");
    assert_eq!(user.setting("experienceLevel"), "expert");
    user.prefs("catalog remove team-templates");
    assert_has(&refused(&user, "template apply web --yes"), &["no template"]);
    assert_has(&refused(&user, "catalog add team/web.json"), &["not a claude-template-catalog-v1"]);
}

#[test]
fn a_remote_catalog_is_verified_refreshed_and_works_offline() {
    let server = Server::start();
    let (user, web) = (server.user(), template("web", json!({"extends": "standard", "version": "1.0.0"}), json!({})));
    let listed = |version: &str| {
        catalog(json!([
            {"id": "standard", "sourceUrl": "../base.json", "checksum": checksum(expert())},
            {"id": "web", "sourceUrl": "./web.json", "version": version},
        ]))
    };
    let address = server.serve("/t/catalog.json", Page::Body(listed("1.0.0")));
    server.serve("/base.json", Page::Redirect(server.serve("/moved.json", Page::Body(expert()))));
    server.serve("/t/web.json", Page::Body(web));
    user.prefs(&format!("catalog add {address}"));
    assert_has(&user.prefs("template apply web --yes"), &["expert", "no SHA-256 for web"]);
    assert_has(&user.prefs("history"), &["/t/web.json"]);

    let connections = server.connections.load(Relaxed);
    user.chat().start();
    ["", "catalog list", "catalog browse", "template list", "template apply minimal --yes"]
        .iter()
        .for_each(|line| drop(user.prefs(line)));
    assert_eq!(server.connections.load(Relaxed), connections);

    server.serve("/t/catalog.json", Page::Body(listed("1.2.0")));
    assert_has(&user.prefs("catalog refresh"), &["1 new or changed", "1.2.0, you have 1.0.0"]);
    server.serve("/t/catalog.json", Page::Body("<html>".into()));
    user.try_run(&["prefs", "catalog", "refresh"]).failure();
    server.is_down.store(true, Relaxed);
    user.try_run(&["prefs", "catalog", "refresh"]).failure();
    assert_has(&user.prefs("catalog browse team-templates"), &["1.2.0"]);
    assert_has(&user.prefs("template apply web --yes"), &["stored copy is used"]);
}

#[test]
fn what_is_not_https_not_as_listed_or_without_end_is_refused() {
    let server = Server::start();
    let (user, plain) = (server.user(), format!("http://localhost:{}/good.json", server.port));
    let good = server.serve("/good.json", Page::Body(expert()));
    let listing = catalog(json!([{"id": "tampered", "sourceUrl": good, "checksum": checksum("other")}]));
    user.prefs(&format!("catalog add {}", server.serve("/catalog.json", Page::Body(listing))));
    assert_has(&refused(&user, "template apply tampered --yes --force"), &["checksum does not match"]);
    for (address, says) in [
        (plain.clone(), "only HTTPS"),
        (server.serve("/redirect", Page::Redirect(plain)), "not HTTPS"),
        (server.serve("/circle", Page::Redirect("/circle".into())), "redirects"),
        (server.serve("/endless", Page::Endless), "larger than 1 MB"),
        (server.serve("/stall", Page::Stall), "timed out"),
        (good.replace("good", "missing"), "404"),
    ] {
        assert_has(&refused(&user, &format!("catalog add {address}")), &[says]);
    }
    assert_has(&refused(&Server::start().user(), &format!("template apply {good} --yes")), &["certificate"]);
}

#[test]
fn nothing_remote_can_name_a_local_file() {
    let server = Server::start();
    let user = server.user();
    let path = user.root.join("local.json");
    fs_err::write(&path, expert()).unwrap();
    user.write("catalog.json", &catalog(json!([{"id": "local", "sourceUrl": path}])));
    user.prefs("catalog add catalog.json");
    for base in [
        path.display().to_string(),
        format!("file://{}", path.display()),
        format!("file:{}", path.display()),
        "local".into(),
    ] {
        let child = server.serve("/child.json", Page::Body(template("child", json!({"extends": base}), json!({}))));
        assert_has(&refused(&user, &format!("template apply {child} --yes")), &["child extends"]);
    }
    let listing = catalog(json!([{"id": "remote", "sourceUrl": format!("file://{}", path.display())}]));
    user.prefs(&format!("catalog add {}", server.serve("/catalog.json", Page::Body(listing))));
    assert_has(&refused(&user, "template apply remote --yes"), &["only HTTPS"]);
}

#[test]
fn the_systems_proxy_is_used() {
    let server = Server::start();
    let (mut user, address) = (server.user(), server.serve("/t.json", Page::Body(expert())));
    user.set_env("HTTPS_PROXY", format!("http://127.0.0.1:{}", server.port));
    user.prefs(&format!("template show {address}"));
    user.set_env("NO_PROXY", "localhost");
    user.prefs(&format!("template show {address}"));
    assert_eq!((server.tunnels.load(Relaxed), server.connections.load(Relaxed)), (1, 2));
}

#[test]
fn the_agent_fetches_only_an_address_that_the_user_typed() {
    let server = Server::start();
    let (user, address) = (server.user(), server.serve("/catalog.json", Page::Body(catalog(json!([])))));
    let (chat, proposal) = (user.chat(), json!({"run": format!("prefs catalog add {address}")}));
    assert_eq!(chat.before_bash(&format!("habitual prefs template show {address}")).decision(), "ask");
    assert_eq!((chat.propose(proposal.clone()).decision(), server.connections.load(Relaxed)), ("deny", 0));
    chat.slash("preferences", &format!("add team templates from {address}"));
    chat.decide(proposal, "Apply");
    assert_has(&user.prefs("catalog list"), &["team-templates"]);
}
