id: rust-shell-injection
language: rust
# Tools often run a command line that their user wrote, and `format!` does not show a value's type.
severity: warning
message: A value is pasted into a shell command
note: >-
  The shell reads spaces, quotes, `;` and `$(...)` in the value as its own syntax. Give `Command`
  the program and its arguments one by one, without `sh -c`.
utils:
  built:
    any: [{kind: macro_invocation}, {kind: reference_expression}]
    regex: '^&?format!\((?s:.)*\{([a-z_][a-z0-9_]*)?\}'
    not: {regex: 'quot|escap|shlex|^[^{]*\{\}[^{]*",\s*[A-Z][A-Z0-9_]+\s*,?\s*\)$'}
  script:
    any:
      - matches: built
      - all:
          - any: [{kind: identifier, pattern: $COMMAND}, {kind: reference_expression, has: {field: value, pattern: $COMMAND}}]
          - inside:
              stopBy: {kind: function_item}
              follows:
                stopBy: end
                kind: let_declaration
                all: [{has: {field: pattern, pattern: $COMMAND}}, {has: {field: value, matches: built}}]
rule:
  kind: arguments
  any:
    - all:
        - inside: {has: {field: function, regex: '^[a-z_:]*Command::new\("(/bin/|/usr/bin/)?(ba|da|z)?sh"\)(?s:.)*\.arg\("-[el]?c"\)\s*\.arg$'}}
        - has: {matches: script}
    - all:
        - regex: '^\(\s*&?\[\s*"-[el]?c"'
        - inside: {has: {field: function, regex: '^[a-z_:]*Command::new\("(/bin/|/usr/bin/)?(ba|da|z)?sh"\)(?s:.)*\.args$'}}
        - has:
            stopBy: {kind: array_expression}
            kind: array_expression
            has: {all: [{nthChild: 2}, {matches: script}]}
metadata:
  class: command-injection
  tests: skip
  scripts: skip
  searches: file
  words: ['sh")']
  bad:
    - |
      fn ping(host: &str) -> Result<Output> {
          Command::new("sh").arg("-c").arg(format!("ping -c 1 {host}")).output()
      }
    - |
      fn pack(path: &str) -> Result<Output> {
          let line = format!("tar cf out.tar {}", path);
          std::process::Command::new("/bin/bash").args(["-c", &line]).output()
      }
  good:
    - |
      fn ping(host: &str) -> Result<Output> {
          Command::new("ping").args(["-c", "1", "--", host]).output()
      }
    - |
      fn run(hook: &str, path: &str) {
          Command::new("sh").arg("-c").arg(hook).status();
          Command::new("sh").arg("-c").arg(format!("wc -l {}", quote(path))).status();
          Command::new("sh").args(["-c", "wc -l \"$1\"", "sh", &format!("./{path}")]).status();
      }
