id: rust-blocking-sleep-in-async
language: rust
severity: error
message: '`thread::sleep` blocks the async executor'
note: >-
  While the thread sleeps, no other task scheduled on it can run. Await the runtime's own timer,
  such as `tokio::time::sleep`, or move the work into `spawn_blocking`.
rule:
  kind: call_expression
  all:
    - has: {field: function, kind: scoped_identifier, regex: '^((::)?std::)?thread::sleep$'}
    - inside:
        stopBy: {any: [{kind: function_item}, {kind: closure_expression}, {kind: async_block}]}
        any:
          - kind: async_block
          - {kind: function_item, has: {kind: function_modifiers, regex: async}}
          - {kind: closure_expression, regex: ^async}
metadata:
  class: async-misuse
  tests: skip
  words: ['thread::sleep']
  bad:
    - |
      async fn poll(d: std::time::Duration) { std::thread::sleep(d); }
    - |
      #[cfg(not(test))]
      fn start() {
          tokio::spawn(async move { thread::sleep(DELAY); });
      }
  good:
    - |
      async fn poll(d: std::time::Duration) {
          tokio::time::sleep(d).await;
          tokio::task::spawn_blocking(move || std::thread::sleep(d));
          std::thread::spawn(move || { std::thread::sleep(d); });
      }
    - |
      fn poll(d: std::time::Duration) { std::thread::sleep(d); }
    - |
      #[tokio::test(flavor = "multi_thread")]
      // Blocks on purpose.
      #[ignore]
      async fn survives_a_stall() { std::thread::sleep(DELAY); }
    - |
      #[cfg(test)]
      mod tests {
          async fn stall() { std::thread::sleep(DELAY); }
      }
