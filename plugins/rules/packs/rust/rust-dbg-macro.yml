id: rust-dbg-macro
language: rust
severity: warning
message: '`dbg!` is left in'
note: >-
  `dbg!` prints to standard error in release builds too. Remove it, or log the value.
rule:
  kind: macro_invocation
  has: {field: macro, regex: '^(std::)?dbg$'}
metadata:
  class: debug-leftover
  tests: skip
  words: ['dbg!']
  bad:
    - |
      fn double(n: u32) -> u32 { dbg!(n) * 2 }
  good:
    - |
      fn double(n: u32) -> u32 { log::debug!("{n}"); n * 2 }
    - |
      #[cfg(all(test, unix))]
      mod tests {
          fn show(n: u32) { dbg!(n); }
      }
