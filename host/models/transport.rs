//! Does the I/O that an adapter described.

use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use tokio::runtime::Runtime;

use super::Cancel;
use super::access::{Access, Api};
use crate::change::decode;
use crate::http::{self, root_cause};
use crate::process::{self, Fault, Output};
use crate::sandbox::{
    Failure, FailureKind, HttpRequest, HttpResponse, ProgramOutput, ProgramRun, Request, Response,
};

/// A streamed reply wraps each token in a few hundred bytes.
const BYTES_A_TOKEN: usize = 512;
const SPARE_MIB: usize = 1;

pub(super) struct Transport {
    runtime: Runtime,
    http: OnceLock<Result<reqwest::Client, String>>,
    timeout: Duration,
    pub cancel: Cancel,
}

pub(super) enum Broken {
    Cancelled,
    /// Nothing reached a model, so nothing is billed.
    Unsent(Failure),
    Lost(Failure),
    /// The reply broke off or ran out of time, and the model may have written all of it.
    Unfinished(Failure),
}

pub(super) struct Caller<'a> {
    pub agent: &'a str,
    pub model: Option<&'a str>,
    /// The most that the model was asked for.
    pub output_tokens: u32,
    /// Called when a successful answer starts to arrive.
    pub on_start: &'a dyn Fn(),
}

impl Caller<'_> {
    /// No honest answer is longer.
    fn most_bytes(&self) -> usize {
        ((self.output_tokens as usize * BYTES_A_TOKEN).div_ceil(1 << 20) + SPARE_MIB) << 20
    }

    fn too_large(&self) -> Broken {
        Broken::Unfinished(over_limit("answer", self.most_bytes()))
    }
}

impl Transport {
    pub fn new(timeout: Duration, cancel: Cancel) -> std::io::Result<Self> {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        Ok(Self { runtime, http: OnceLock::new(), timeout, cancel })
    }

    pub fn send(
        &self,
        access: &Access,
        request: Request,
        caller: &Caller,
    ) -> Result<Response, Broken> {
        let exchange = async {
            match (access, request) {
                (Access::Api(api), Request::Http(request)) => {
                    self.post(api, request, caller).await.map(Response::Http)
                }
                (Access::Program { program, arguments }, Request::Program(run)) => {
                    execute(program, arguments, run, caller).await.map(Response::Program)
                }
                _ => Err(Broken::Unsent(failure(
                    FailureKind::Rejected,
                    "the adapter described the wrong kind of call".into(),
                ))),
            }
        };
        let late = || {
            format!(
                "no full answer in {} s (`request_timeout_seconds` sets this)",
                self.timeout.as_secs_f64()
            )
        };
        let timed = async { tokio::time::timeout(self.timeout, exchange).await };
        let outcome = self.until_cancelled(timed).ok_or(Broken::Cancelled)?;
        outcome
            .unwrap_or_else(|_| Err(Broken::Unfinished(failure(FailureKind::Unavailable, late()))))
    }

    /// Whether it slept to the end.
    pub fn sleep(&self, time: Duration) -> bool {
        self.until_cancelled(async { tokio::time::sleep(time).await }).is_some()
    }

    fn until_cancelled<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.runtime.block_on(async {
            tokio::select! {
                biased;
                () = self.cancel.cancelled() => None,
                outcome = work => Some(outcome),
            }
        })
    }

    async fn post(
        &self,
        api: &Api,
        request: HttpRequest,
        caller: &Caller<'_>,
    ) -> Result<HttpResponse, Broken> {
        let client = self.http.get_or_init(http::client).as_ref();
        let client = client
            .map_err(|cause| Broken::Unsent(failure(FailureKind::Rejected, cause.clone())))?;
        // Only the path and query are set, so an adapter cannot send the key to another host.
        let (path, query) = request.path.split_once('?').unzip();
        let mut url = api.base_url.clone();
        url.set_path(&format!(
            "{}{}",
            api.base_url.path().trim_end_matches('/'),
            path.unwrap_or(&request.path)
        ));
        let queries: Vec<&str> = api.base_url.query().into_iter().chain(query).collect();
        url.set_query((!queries.is_empty()).then(|| queries.join("&")).as_deref());

        let mut post = client.post(url).header("x-squad-agent", caller.agent).body(request.body);
        let own = api.headers.iter().map(|(name, value)| (*name, value));
        for (name, value) in
            request.headers.iter().map(|(name, value)| (name.as_str(), value)).chain(own)
        {
            post = post.header(name, value);
        }
        let broken = |error: reqwest::Error, stage: fn(Failure) -> Broken| {
            let stage = if error.is_connect() { Broken::Unsent } else { stage };
            let message = format!(
                "cannot reach {}: {}",
                api.base_url.origin().ascii_serialization(),
                root_cause(&error.without_url())
            );
            stage(failure(FailureKind::Unavailable, message))
        };
        let mut response = post.send().await.map_err(|error| broken(error, Broken::Lost))?;
        let status = response.status();
        if status.is_redirection() {
            let message = format!(
                "the server redirects ({status}), which could carry the key elsewhere. Set the final base URL"
            );
            return Err(Broken::Unsent(failure(FailureKind::Rejected, message)));
        }
        let mut body = Vec::new();
        while let Some(bytes) =
            response.chunk().await.map_err(|error| broken(error, Broken::Unfinished))?
        {
            if body.is_empty() && status.is_success() {
                (caller.on_start)();
            }
            if body.len() + bytes.len() > caller.most_bytes() {
                return Err(caller.too_large());
            }
            body.extend(bytes);
        }
        let headers = response
            .headers()
            .iter()
            .filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.to_owned())));
        Ok(HttpResponse {
            status: status.as_u16(),
            headers: headers.collect(),
            body: decode(&body).into_owned(),
        })
    }
}

/// In an empty folder, because an agent CLI obeys the hooks and settings of the one it starts in.
async fn execute(
    program: &str,
    arguments: &[String],
    run: ProgramRun,
    caller: &Caller<'_>,
) -> Result<ProgramOutput, Broken> {
    let cannot_start = |error| {
        Broken::Unsent(failure(
            FailureKind::Rejected,
            format!("cannot run `{program}`: {error}. Is it installed and on PATH?"),
        ))
    };
    let no_scratch = |error| {
        let message = format!("cannot write to {}: {error}", std::env::temp_dir().display());
        Broken::Unsent(failure(FailureKind::Rejected, message))
    };
    let folder = tempfile::tempdir().map_err(no_scratch)?;
    for (name, text) in &run.files {
        std::fs::write(folder.path().join(name), text).map_err(no_scratch)?;
    }
    let mut command = tokio::process::Command::new(program);
    command.args(arguments).args(&run.arguments).current_dir(folder.path());
    command.env("SQUAD_AGENT", caller.agent).env("SQUAD_MODEL", caller.model.unwrap_or_default());
    match process::run(command, &run.stdin, caller.most_bytes()).await {
        Ok(Output { exit_code, stdout, stderr }) => Ok(ProgramOutput { exit_code, stdout, stderr }),
        Err(Fault::CannotStart(error)) => Err(cannot_start(error)),
        Err(Fault::CannotRead(error)) => {
            Err(Broken::Lost(failure(FailureKind::Unavailable, error.to_string())))
        }
        Err(Fault::PrintsTooMuch) => Err(caller.too_large()),
    }
}

/// The wait that the headers ask for, in seconds.
pub(super) fn retry_after(response: &Response) -> Option<f64> {
    let Response::Http(HttpResponse { headers, .. }) = response else { return None };
    let header =
        |wanted| headers.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.trim());
    let until = |date| {
        Some(
            httpdate::parse_http_date(date)
                .ok()?
                .duration_since(SystemTime::now())
                .unwrap_or_default()
                .as_secs_f64(),
        )
    };
    let milliseconds = header("retry-after-ms").and_then(|wait| wait.parse::<f64>().ok());
    milliseconds.map(|wait| wait / 1000.0).or_else(|| {
        header("retry-after").and_then(|wait| wait.parse().ok().or_else(|| until(wait)))
    })
}

pub(super) fn failure(kind: FailureKind, message: String) -> Failure {
    Failure { kind, message, retry_after_seconds: None }
}

pub(super) fn over_limit(what: &str, bytes: usize) -> Failure {
    failure(FailureKind::Unreadable, format!("the {what} is over the limit of {} MiB", bytes >> 20))
}
