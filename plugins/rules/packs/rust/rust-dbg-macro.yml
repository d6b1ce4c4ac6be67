id: rust-dbg-macro
language: rust
severity: warning
message: '`dbg!` is left in'
note: >-
  `dbg!` prints to standard error in release builds too. Remove it, or log the value.
utils:
  in-test:
    inside:
      stopBy: end
      any: [{kind: function_item}, {kind: mod_item}, {kind: impl_item}]
      follows:
        stopBy: {not: {any: [{kind: attribute_item}, {kind: line_comment}]}}
        regex: '^#\[(cfg\((all\()?test[,)]|([a-z_]+::)*(rs)?test[\](])'
rule:
  kind: macro_invocation
  all:
    - has: {field: macro, regex: '^(std::)?dbg$'}
    - not: {matches: in-test}
metadata:
  class: debug-leftover
  tests: skip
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
