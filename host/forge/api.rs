//! JSON over HTTP, with the waits, retries and pages that both forges ask for.

use std::fmt;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, Url};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::change::decode;
use crate::http::{self, root_cause};
use crate::wording::single_spaced;

const TRIES: u32 = 4;
const ANSWER_TIME: Duration = Duration::from_secs(30);
const HASTY_ANSWER_TIME: Duration = Duration::from_secs(5);
/// A job that would wait longer than this for a rate limit is better run again.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
const SECONDARY_LIMIT_WAIT: Duration = Duration::from_secs(60);
const ANSWER_BYTES: usize = 64 << 20;
const MOST_PAGES: usize = 1000;

pub(super) struct Api {
    /// It tries once, and not for long.
    pub is_hasty: bool,
    base: Url,
    headers: HeaderMap,
    client: reqwest::Client,
    runtime: Runtime,
}

/// Why a request failed. A caller finds it in an error with `Failure::of`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The token may not do that.
    Forbidden,
    NotFound,
    /// The server will not take what was sent.
    Refused,
    /// It may have been carried out all the same.
    NoAnswer,
}

#[derive(Debug)]
struct Failed(Failure, String);

struct Answer {
    status: u16,
    headers: HeaderMap,
    body: String,
}

impl Failure {
    pub fn of(error: &anyhow::Error) -> Option<Self> {
        error.downcast_ref().map(|Failed(failure, _)| *failure)
    }
}

impl fmt::Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.1)
    }
}

impl std::error::Error for Failed {}

impl Api {
    pub fn new(base: &str, headers: &[(&'static str, &str)]) -> Result<Self> {
        let header = |&(name, value): &(&'static str, &str)| {
            let mut value = HeaderValue::from_str(value).ok()?;
            value.set_sensitive(true);
            Some((HeaderName::from_static(name), value))
        };
        Ok(Self {
            is_hasty: false,
            base: parse_url(base)?,
            headers: (headers.iter().map(header).collect::<Option<_>>())
                .context("the token holds a character that no token has")?,
            client: http::client().map_err(anyhow::Error::msg)?,
            runtime: tokio::runtime::Builder::new_current_thread().enable_all().build()?,
        })
    }

    /// Each of `segments` stays one segment, whatever it holds.
    pub fn url(&self, segments: &[&str]) -> Url {
        let mut url = self.base.clone();
        url.path_segments_mut().expect("it is an HTTP URL").pop_if_empty().extend(segments);
        url
    }

    pub fn get<T: DeserializeOwned>(&self, url: Url) -> Result<T> {
        self.send(Method::GET, &url, None)?.read(&url)
    }

    /// The items of every page.
    pub fn list<T: DeserializeOwned>(&self, mut url: Url) -> Result<Vec<T>> {
        url.query_pairs_mut().append_pair("per_page", "100");
        let mut items = Vec::new();
        for _ in 0..MOST_PAGES {
            let answer = self.send(Method::GET, &url, None)?;
            items.extend(answer.read::<Vec<T>>(&url)?);
            let Some(next) = answer.next_page() else { return Ok(items) };
            // Only the query is taken, so that a link cannot send the token elsewhere.
            url.set_query(next.query());
        }
        bail!("{} has more than the limit of {MOST_PAGES} pages", url.path())
    }

    /// A POST that gets no answer is not sent again: only the caller can tell whether it landed.
    pub fn write(&self, method: Method, url: Url, body: Option<Value>) -> Result<Value> {
        let answer = self.send(method, &url, body.as_ref())?;
        Ok(serde_json::from_str(&answer.body).unwrap_or_default())
    }

    fn send(&self, method: Method, url: &Url, body: Option<&Value>) -> Result<Answer> {
        let request = format!("{method} {}{}", url.origin().ascii_serialization(), url.path());
        let most_tries = if self.is_hasty { 1 } else { TRIES };
        for tries in 1.. {
            let answer = self.runtime.block_on(self.exchange(method.clone(), url, body));
            let (failure, said) = match answer {
                Ok(answer) if answer.status < 300 => return Ok(answer),
                Ok(answer) => {
                    if let Some(wait) = answer.rate_limit_wait() {
                        ensure!(
                            wait <= LONGEST_WAIT && tries < most_tries,
                            "{request} is over a rate limit. Run this again in {} s",
                            wait.as_secs()
                        );
                        std::thread::sleep(wait);
                        continue;
                    }
                    (answer.failure(), answer.complaint())
                }
                Err(cause) => (Failure::NoAnswer, format!("failed: {cause}")),
            };
            if failure != Failure::NoAnswer || method == Method::POST || tries == most_tries {
                bail!(Failed(failure, format!("{request} {said}")));
            }
            std::thread::sleep(Duration::from_millis(250) * 2u32.pow(tries));
        }
        unreachable!("the last try returns")
    }

    async fn exchange(&self, method: Method, url: &Url, body: Option<&Value>) -> Result<Answer> {
        let mut request = self.client.request(method, url.clone()).headers(self.headers.clone());
        if let Some(body) = body {
            request = request.header("content-type", "application/json").body(body.to_string());
        }
        let broken = |error: reqwest::Error| anyhow!(root_cause(&error.without_url()));
        let time = if self.is_hasty { HASTY_ANSWER_TIME } else { ANSWER_TIME };
        let mut response = request.timeout(time).send().await.map_err(broken)?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            bytes.extend(chunk);
            ensure!(bytes.len() <= ANSWER_BYTES, "the answer is over {} MiB", ANSWER_BYTES >> 20);
        }
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Ok(Answer { status, headers, body: decode(&bytes).into_owned() })
    }
}

pub(super) fn parse_url(text: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.context("the address of the API is not an HTTP URL")
}

impl Answer {
    fn read<T: DeserializeOwned>(&self, url: &Url) -> Result<T> {
        serde_json::from_str(&self.body)
            .with_context(|| format!("the answer to {} is not what was expected", url.path()))
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok().map(str::trim)
    }

    fn next_page(&self) -> Option<Url> {
        let next = self.header("link")?.split('<').find(|link| link.contains("rel=\"next\""))?;
        Url::parse(next.split_once('>')?.0).ok()
    }

    /// Any other 403 is about permissions.
    fn rate_limit_wait(&self) -> Option<Duration> {
        let seconds = |name: &str| self.header(name)?.parse().ok().map(Duration::from_secs);
        let until_reset = || {
            self.header("x-ratelimit-remaining").filter(|left| *left == "0")?;
            let reset = seconds("x-ratelimit-reset")?.saturating_add(Duration::from_secs(1));
            Some(reset.saturating_sub(UNIX_EPOCH.elapsed().ok()?))
        };
        let is_secondary = self.status == 429 || self.body.contains("secondary rate");
        let wait = seconds("retry-after").or_else(until_reset);
        wait.or(is_secondary.then_some(SECONDARY_LIMIT_WAIT))
            .filter(|_| matches!(self.status, 403 | 429))
    }

    fn failure(&self) -> Failure {
        match self.status {
            401 | 403 => Failure::Forbidden,
            404 => Failure::NotFound,
            408 | 500.. => Failure::NoAnswer,
            _ => Failure::Refused,
        }
    }

    fn complaint(&self) -> String {
        let body: Value = serde_json::from_str(&self.body).unwrap_or_default();
        let said = ["message", "error", "errors"].map(|key| match &body[key] {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        });
        let said = single_spaced(&said.join(" "));
        format!("got {}: {said:.300}", self.status).trim_end_matches([':', ' ']).to_owned()
    }
}
