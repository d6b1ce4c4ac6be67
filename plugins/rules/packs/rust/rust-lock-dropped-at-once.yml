id: rust-lock-dropped-at-once
language: rust
severity: warning
message: '`let _` releases the lock at once'
note: >-
  `_` binds nothing, so the guard is dropped on this line and the code below runs unlocked.
  Name the guard, as in `let _guard = ...`, or write `drop(...)` if you only mean to wait for
  the lock.
rule:
  kind: let_declaration
  all:
    - has: {field: pattern, regex: ^_$}
    - has:
        field: value
        regex: '\.(lock(_owned)?\(\)(\s*\.await)?|(read|write|acquire(_owned)?)\(\)\s*\.await)(\?|\s*\.unwrap\(\)|\s*\.expect\("[^"]*"\))?$'
        # `File::lock` has no guard.
        not: {regex: '(file|^f)\.lock'}
    - precedes: {stopBy: {not: {kind: line_comment}}, not: {any: [{kind: line_comment}, {regex: '^\}$'}]}}
metadata:
  class: race-condition
  tests: skip
  words: ['let _ ', 'let _=', 'let _:']
  bad:
    - |
      async fn save(state: &State) {
          let _ = state.mutex.lock().await;
          write_file();
      }
    - |
      fn save() {
          let _ = LOCK.lock().unwrap();
          write_file();
      }
  good:
    - |
      fn save(file: &File) {
          let _guard = LOCK.lock().unwrap();
          let _ = QUEUE.lock().unwrap().pop();
          let _ = file.lock();
          write_file();
      }
    - |
      fn wait() {
          let _ = LOCK.lock().unwrap();
          // Nothing follows.
      }
