//! More than an editor should send.

use std::io::Write;

use serde_json::json;

use super::editor::{Editor, assert_says};
use crate::support::{Repo, leak, text};

fn send_bytes(editor: &mut Editor, bytes: &[u8]) {
    editor.process.stdin.as_mut().unwrap().write_all(bytes).unwrap();
}

#[test]
fn it_finds_the_next_message_after_a_broken_one() {
    let mut editor = Repo::new().editor();
    let too_short = format!("Content-Length: 5\r\n\r\n{}", "x".repeat(4090));
    let frames: [&[u8]; 4] = [b"\r\n", b"junk\r\n\r\n", b"X: \xff\r\n", too_short.as_bytes()];
    for frame in frames {
        send_bytes(&mut editor, frame);
        assert_eq!(editor.hover("a.py", 0, 0), "");
    }
    let deep = "[".repeat(1000) + &"]".repeat(1000);
    for extra in [&deep, "1e999"] {
        editor.send_text(&format!(r#"{{"jsonrpc":"2.0","method":"x","extra":{extra}}}"#));
    }
    let method = "textDocument/hover";
    editor
        .send_text(&format!(r#"{{"jsonrpc":"2.0","id":99,"method":"{method}","params":{deep}}}"#));
    assert_eq!(editor.response(99)["error"]["code"], -32602);
    assert_says(&editor.message(), &["left out", "JSON-RPC"]);

    send_bytes(&mut editor, format!("Content-Length: {}\r\n\r\n", 129 << 20).as_bytes());
    assert_says(&editor.message(), &["over 128 MiB"]);
    (0..129).for_each(|_| send_bytes(&mut editor, &vec![b' '; 1 << 20]));
    assert_eq!(editor.open_as("a.py", &leak(1)).len(), 1);
}

#[test]
fn a_person_who_types_at_it_is_told_what_it_is_for() {
    Repo::new().feed("lsp", b"help\n").assert_refused(&["for editors"]);
}

#[test]
fn a_buffer_is_checked_again_once_it_is_back_within_the_limit() {
    let mut editor = Repo::new().editor();
    editor.open_as("a.json", &leak(1));
    editor.edit("a.json", (1, 0), (1, 0), &"x".repeat(16 << 20));
    editor.save("a.json");
    assert_says(text(&editor.shows("a.json", &[(0, 2)])[0]["message"]), &["over 16 MiB"]);
    assert_says(&editor.act("a.json", 0, "review this file"), &["a.json", "over 16 MiB"]);
    editor.edit("a.json", (1, 0), (2, 0), "");
    editor.save("a.json");
    editor.shows("a.json", &[(0, 1)]);
}

#[cfg(target_os = "linux")]
#[test]
fn files_that_are_opened_at_once_take_turns() {
    let mut editor = Repo::new().editor();
    let cores = std::thread::available_parallelism().unwrap().get();
    let files = 60 + 8 * cores;
    for number in 0..files {
        let uri = editor.repo.uri(&format!("{number}.txt"));
        let document = json!({"uri": uri, "languageId": "", "version": 0, "text": leak(1)});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}));
    }
    editor.wait(|client| client.shown.values().filter(|all| all.len() == 1).count() == files);
    let threads = std::fs::read_dir(format!("/proc/{}/task", editor.process.id())).unwrap().count();
    assert!(threads < files / 2, "{threads} threads");
}
