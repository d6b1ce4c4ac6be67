//! The HTTP client that all requests share.

use std::error::Error;
use std::time::Duration;

const CONNECT_TIME: Duration = Duration::from_secs(20);

/// It uses the system's certificates and the usual proxy variables, and follows no redirect.
pub fn client() -> Result<reqwest::Client, String> {
    let builder = || {
        let user_agent = concat!("squad-host/", env!("CARGO_PKG_VERSION"));
        reqwest::Client::builder()
            .user_agent(user_agent)
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(CONNECT_TIME)
    };
    // A container with no certificates can still reach a local server. No TLS server is trusted.
    let client = builder().build().or_else(|_| builder().tls_certs_only([]).build());
    client.map_err(|error| format!("cannot set up HTTP: {}", root_cause(&error)))
}

pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}
