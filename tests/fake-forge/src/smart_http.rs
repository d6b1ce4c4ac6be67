//! Serves the repository to git, through `git http-backend`.

use std::io::Write;
use std::process::Stdio;
use std::thread;

use base64::prelude::{BASE64_STANDARD, Engine};
use fake_http::{Request, Response};

use crate::forge::{Forge, Role, User};

pub fn respond(forge: &mut Forge, request: &Request, path: &str) -> Response {
    if request.headers.iter().filter(|(name, _)| name == "authorization").count() > 1 {
        return Response::new(400, "text/plain", "Duplicate header: \"Authorization\"\n");
    }
    let Some(user) = authenticate(forge, request) else {
        return Response::new(401, "text/plain", "Invalid username or token.\n")
            .with_header("www-authenticate", "Basic realm=\"Forge\"");
    };
    let is_push = path == "/git-receive-pack";
    if (is_push || request.query.contains("git-receive-pack")) && user.role != Role::Writer {
        return Response::new(403, "text/plain", "Write access to repository not granted.\n");
    }
    let branches = |forge: &Forge| is_push.then(|| forge.repository.git(&["for-each-ref"]));
    let before = branches(forge);
    let output = run_backend(forge, request, path, &user);
    if branches(forge) != before {
        forge.writes.push(format!("POST {}", request.path));
    }
    read_cgi(&output)
}

fn authenticate(forge: &Forge, request: &Request) -> Option<User> {
    let (scheme, encoded) = request.header("authorization")?.split_once(' ')?;
    let pair = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    forge.owner_of(pair.split_once(':')?.1).filter(|_| scheme.eq_ignore_ascii_case("basic"))
}

fn run_backend(forge: &Forge, request: &Request, path: &str, user: &User) -> Vec<u8> {
    let mut command = forge.repository.command();
    command.args(["-c", "uploadpack.allowAnySHA1InWant=true", "-c", "uploadpack.allowFilter=true"]);
    command.args([
        "-c",
        "receive.hideRefs=refs/pull",
        "-c",
        "receive.hideRefs=refs/merge-requests",
    ]);
    if let Some(fork) = forge.pull.as_ref().filter(|pull| pull.is_fork) {
        command.args(["-c", &format!("transfer.hideRefs=refs/heads/{}", fork.head_branch)]);
    }
    command.arg("http-backend").env("GIT_PROJECT_ROOT", &forge.repository.path).envs([
        ("GIT_HTTP_EXPORT_ALL", "1"),
        ("PATH_INFO", path),
        ("QUERY_STRING", &request.query),
        ("REQUEST_METHOD", &request.method),
        ("REMOTE_USER", &user.login),
        ("CONTENT_TYPE", request.header("content-type").unwrap_or_default()),
        ("HTTP_CONTENT_ENCODING", request.header("content-encoding").unwrap_or_default()),
        ("HTTP_GIT_PROTOCOL", request.header("git-protocol").unwrap_or_default()),
    ]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().expect("git is installed");
    let mut input = child.stdin.take().expect("the input is piped");
    thread::scope(|scope| {
        scope.spawn(move || input.write_all(&request.body).ok());
        child.wait_with_output().expect("git ends").stdout
    })
}

fn read_cgi(output: &[u8]) -> Response {
    let end = output.windows(4).position(|four| four == b"\r\n\r\n").expect("CGI has headers");
    let head = String::from_utf8_lossy(&output[..end]);
    let mut response =
        Response { status: 200, headers: Vec::new(), body: output[end + 4..].into() };
    for (name, value) in head.lines().filter_map(|line| line.split_once(": ")) {
        match name {
            "Status" => response.status = value[..3].parse().expect("a status is a number"),
            "Content-Length" => {}
            _ => response = response.with_header(name, value),
        }
    }
    response
}
