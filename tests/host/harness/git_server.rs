//! Serves git repositories over HTTP, because `claude plugin marketplace add` takes no `file://` URL.

use std::io::{self, Seek};
use std::path::Path;
use std::process::Command;

use super::api::{Body, typed};

/// Hands a request for `/git/…` to git's own CGI program.
pub fn respond(request: &mut tiny_http::Request, repositories: &Path) -> Body {
    let mut body = tempfile::tempfile().unwrap();
    io::copy(request.as_reader(), &mut body).unwrap();
    body.rewind().unwrap();

    let url = request.url().strip_prefix("/git").unwrap();
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let header = |name| request.headers().iter().find(|h| h.field.equiv(name)).map_or("", |h| h.value.as_str());
    let output = Command::new("git")
        .arg("http-backend")
        .env("GIT_PROJECT_ROOT", repositories)
        .envs([
            ("GIT_HTTP_EXPORT_ALL", "1"),
            ("PATH_INFO", path),
            ("QUERY_STRING", query),
            ("REQUEST_METHOD", request.method().as_str()),
            ("CONTENT_TYPE", header("content-type")),
            ("HTTP_CONTENT_ENCODING", header("content-encoding")),
        ])
        .stdin(body)
        .output()
        .unwrap()
        .stdout;

    let end_of_head = memchr::memmem::find(&output, b"\r\n\r\n").expect("git answers with headers");
    let head = String::from_utf8_lossy(&output[..end_of_head]);
    match head.lines().find_map(|line| line.strip_prefix("Content-Type: ")) {
        Some(content_type) => typed(content_type, &output[end_of_head + 4..]),
        None => typed("text/plain", "").with_status_code(404),
    }
}
