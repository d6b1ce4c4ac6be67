id: rust-block-on-in-async
language: rust
severity: error
message: '`block_on` is called from async code'
note: >-
  Tokio panics when a runtime is entered from within one, and other executors stop every task on
  the thread, which can deadlock. Use `.await`.
rule:
  kind: call_expression
  all:
    - has: {field: function, regex: '(^|executor::|(^|\.)(rt|runtime|handle)\.|Handle::current\(\)\s*\.|Runtime::new\(\)(\?|\s*\.unwrap\(\))\s*\.)block_on$'}
    - inside:
        stopBy: {any: [{kind: function_item}, {kind: closure_expression}, {kind: async_block}]}
        any:
          - kind: async_block
          - {kind: function_item, has: {kind: function_modifiers, regex: async}}
    - not: {inside: {kind: field_expression, has: {field: field, regex: ^await$}}}
    - not: {inside: {kind: await_expression}}
metadata:
  class: async-misuse
  tests: skip
  words: ['block_on(']
  bad:
    - |
      async fn total(cart: &Cart) -> u32 { Handle::current().block_on(cart.price()) }
  good:
    - |
      async fn total(cart: &Cart) -> u32 { cart.price().await }
    - |
      fn main() { runtime.block_on(async { spawn_blocking(move || handle.block_on(work())) }); }
