//! A TLS server on loopback with a certificate made for the test. It also answers CONNECT, as a proxy to itself.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::support::User;

#[derive(Clone)]
pub enum Page {
    Body(String),
    Redirect(String),
    Stall,
    Endless,
}

#[derive(Default)]
pub struct Server {
    pub port: u16,
    certificate: String,
    pages: Mutex<HashMap<String, Page>>,
    pub is_down: AtomicBool,
    pub connections: AtomicUsize,
    pub tunnels: AtomicUsize,
}

impl Server {
    #[expect(deprecated, reason = "the provider that the binary uses")]
    pub fn start() -> Arc<Self> {
        let made = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
        let key = rustls::pki_types::PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
        let builder = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
        let builder = builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = Arc::new(builder.with_single_cert(vec![made.cert.der().clone()], key.into()).unwrap());
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let server = Arc::new(Self { port, certificate: made.cert.pem(), ..Self::default() });
        let shared = server.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (server, config) = (shared.clone(), config.clone());
                server.connections.fetch_add(1, Relaxed);
                std::thread::spawn(move || server.answer(stream, config));
            }
        });
        server
    }

    /// A user who trusts its certificate.
    pub fn user(&self) -> User {
        let mut user = User::default();
        let path = user.root.join("roots.pem");
        fs_err::write(&path, &self.certificate).unwrap();
        user.set_env("SSL_CERT_FILE", path);
        user
    }

    /// Returns the page's address.
    pub fn serve(&self, path: &str, page: Page) -> String {
        self.pages.lock().unwrap().insert(path.into(), page);
        format!("https://localhost:{}{path}", self.port)
    }

    fn answer(&self, mut stream: TcpStream, config: Arc<ServerConfig>) -> io::Result<()> {
        let mut first = [0];
        if stream.peek(&mut first)? == 0 || self.is_down.load(Relaxed) {
            return Ok(());
        }
        if first == *b"C" {
            requested_path(&mut stream);
            self.tunnels.fetch_add(1, Relaxed);
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        }
        let mut tls = StreamOwned::new(ServerConnection::new(config).unwrap(), stream);
        let path = requested_path(&mut tls);
        let page = self.pages.lock().unwrap().get(&path).cloned();
        let head = |status: &str| format!("HTTP/1.1 {status}\r\nConnection: close\r\n\r\n");
        match page {
            Some(Page::Body(body)) => {
                write!(tls, "{}{body}", head(&format!("200 OK\r\nContent-Length: {}", body.len())))?
            }
            Some(Page::Redirect(to)) => {
                write!(tls, "{}", head(&format!("302 Found\r\nLocation: {to}\r\nContent-Length: 0")))?
            }
            None => write!(tls, "{}", head("404 Not Found\r\nContent-Length: 0"))?,
            Some(Page::Stall) => {
                write!(tls, "{}{{", head("200 OK\r\nContent-Length: 99"))?;
                io::copy(&mut tls, &mut io::sink())?;
            }
            Some(Page::Endless) => {
                write!(tls, "{}", head("200 OK"))?;
                io::copy(&mut io::repeat(b' '), &mut tls)?;
            }
        }
        tls.flush()
    }
}

fn requested_path(stream: impl Read) -> String {
    let head: Vec<_> =
        BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    head.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default().into()
}
