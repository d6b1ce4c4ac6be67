//! An Extism module for every role. As a reviewer it tests the sandbox, in the way that the
//! reviewed file's first line says. In the others it does what the crates of `plugin new` do.

use std::hint::black_box;

use extism_pdk::{Error, FnResult, Json, host_fn, plugin_fn};
use serde_json::{Value, json};

// This target has no WASI of its own. Each function returns an error number.
#[link(wasm_import_module = "wasi_snapshot_preview1")]
unsafe extern "C" {
    fn environ_sizes_get(count: *mut u32, bytes: *mut u32) -> i32;
    fn fd_prestat_get(descriptor: u32, folder: *mut [u32; 2]) -> i32;
    fn fd_write(descriptor: u32, parts: *const [usize; 2], count: u32, written: *mut u32) -> i32;
    fn poll_oneoff(wait: *const [u64; 6], event: *mut [u64; 4], count: u32, ready: *mut u32)
    -> i32;
}

#[host_fn]
extern "ExtismHost" {
    fn squad_host(call: &str) -> String;
}

#[plugin_fn]
pub fn review(Json((_, text)): Json<(Value, String)>) -> FnResult<Json<Value>> {
    let seen = match text.lines().collect::<Vec<_>>()[..] {
        ["look", ..] => look(),
        ["call", call] => unsafe { squad_host(call) }?,
        ["sleep"] => {
            let an_hour = [0, 0, 1, 3_600_000_000_000, 0, 0];
            unsafe { poll_oneoff(&an_hour, &mut [0; 4], 1, &mut 0) }.to_string()
        }
        ["loop"] => loop {
            black_box(());
        },
        ["hoard"] => black_box(vec![vec![1u8; 1 << 20]; 512]).len().to_string(),
        ["fetch", address] => {
            let request = extism_pdk::HttpRequest::new(format!("http://{address}/"));
            extism_pdk::http::request::<()>(&request, None)?.status_code().to_string()
        }
        _ => return Err(Error::msg("As ordered").into()),
    };
    let span = json!({"start": {"line": 1, "column": 0}, "end": {"line": 1, "column": 1}});
    Ok(Json(json!([{
        "rule": "probe", "class": "design", "severity": "Nit", "span": span,
        "title": format!("Saw: {seen}"), "detail": "",
        "secret": false, "caused_by_change": false, "related": [],
    }])))
}

/// WASI reaches files and sockets only through descriptors that the host opens, from 3 up.
fn look() -> String {
    let (noise, mut variables) = ("Noise\n", 0);
    let has_descriptor = unsafe {
        fd_write(1, &[noise.as_ptr() as usize, noise.len()], 1, &mut 0);
        environ_sizes_get(&mut variables, &mut 0);
        fd_prestat_get(3, &mut [0; 2]) == 0
    };
    match (has_descriptor, variables) {
        (false, 0) => "nothing".into(),
        seen => format!("{seen:?}"),
    }
}

#[plugin_fn]
pub fn classify(Json((files, _)): Json<(Value, Value)>) -> FnResult<Json<Value>> {
    let reason = format!("{} handles money", text(&files[0]["file"]["path"]));
    Ok(Json(json!({"mode": "Deep", "rule": "billing", "reason": reason})))
}

#[plugin_fn]
pub fn plan(Json((paths,)): Json<(Vec<String>,)>) -> FnResult<Json<Value>> {
    let (docs, code): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.starts_with("docs/"));
    unsafe { squad_host(r#"{"function": "manifests.read", "arguments": ["Cargo.toml"]}"#) }?;
    let chunks = json!([{"label": "docs", "files": docs}, {"label": "code", "files": code}]);
    Ok(Json(json!({"split": {"strategy": "PathSegment", "chunks": chunks}})))
}

#[plugin_fn]
pub fn compare(Json((agents, references, _)): Json<(Value, Value, u8)>) -> FnResult<Json<Value>> {
    let wanted = text(&references[0]["text"]).trim();
    let status = if text(&agents[0]["text"]).contains(wanted) { "Synced" } else { "Missing" };
    let section = json!({
        "heading": "Everything", "status": status, "similarity": 0, "reference_line": 1,
        "fix": {"start": 2, "count": 0, "text": wanted},
    });
    let comparison = json!({"agent": 0, "reference": 0, "score": 0, "sections": [section]});
    Ok(Json(json!({"ranking": [comparison], "problems": []})))
}

#[plugin_fn]
pub fn encode(Json((_, prompt)): Json<(Value, Value)>) -> FnResult<Json<Value>> {
    let body = ["system", "shared", "task"].map(|part| text(&prompt[part])).join("\n\n");
    let headers = [("content-type", "text/plain")];
    Ok(Json(
        json!({"Http": {"path": "/complete", "headers": headers, "body": body, "streams": false}}),
    ))
}

#[plugin_fn]
pub fn decode(Json((_, response)): Json<(Value, Value)>) -> FnResult<Json<Value>> {
    let (status, body) = (&response["Http"]["status"], &response["Http"]["body"]);
    let failure = json!({"Err": {"kind": "Unauthorized", "message": body}});
    Ok(Json(json!({"outcome": if status == 200 { json!({"Ok": body}) } else { failure }})))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
