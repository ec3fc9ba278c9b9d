//! The only use of the network: one HTTPS request, with the system's certificates and proxy, within limits.

use std::sync::Arc;
use std::time::Duration;

use ureq::tls::{Certificate, RootCerts, TlsConfig};

const PATIENCE: Duration = Duration::from_secs(10);
const MAX_BYTES: u64 = 1 << 20;
const MAX_REDIRECTS: u32 = 5;

pub enum Failure {
    /// The server could not be heard, so a copy may stand in.
    Unreachable(String),
    Refused(String),
}

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds in half the time of aws-lc")]
pub fn get(address: &str) -> Result<Vec<u8>, Failure> {
    let roots = rustls_native_certs::load_native_certs().certs;
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::from(roots.iter().map(|root| Certificate::from_der(root).to_owned())))
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .https_only(true)
        .max_redirects(MAX_REDIRECTS)
        .timeout_global(Some(PATIENCE))
        .user_agent(concat!("habitual/", env!("CARGO_PKG_VERSION")));
    let response = config.build().new_agent().get(address).call();
    response.and_then(|mut it| it.body_mut().with_config().limit(MAX_BYTES).read_to_vec()).map_err(
        |error| match error {
            ureq::Error::RequireHttpsOnly(_) => Failure::Refused("it redirects to an address that is not HTTPS".into()),
            ureq::Error::BodyExceedsLimit(_) => Failure::Refused(format!("it is larger than {} MB", MAX_BYTES >> 20)),
            ureq::Error::StatusCode(status @ ..500) => Failure::Refused(format!("the server answered {status}")),
            ureq::Error::Timeout(_) => {
                Failure::Unreachable(format!("it timed out after {} seconds", PATIENCE.as_secs()))
            }
            other => Failure::Unreachable(other.to_string()),
        },
    )
}
