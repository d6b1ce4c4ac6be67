id: go-shell-injection
language: go
# Tools often run a command line that their user wrote.
severity: warning
message: A value is pasted into a shell command
note: >-
  The shell reads spaces, quotes, `;` and `$(...)` in the value as its own syntax. Give
  `exec.Command` the program and its arguments one by one, without `sh -c`.
utils:
  value:
    any: [{kind: identifier}, {kind: selector_expression}, {kind: index_expression}, {kind: call_expression}]
    not: {regex: '^[A-Z][A-Za-z0-9_]*$'}
  built:
    not: {regex: '[Qq]uot|[Ee]scap|strconv\.'}
    any:
      - {kind: binary_expression, regex: '^["`]', has: {stopBy: end, matches: value}}
      - kind: call_expression
        regex: '^fmt\.Sprintf\(\s*["`].*%[sv]'
        has: {field: arguments, has: {matches: value}}
rule:
  kind: call_expression
  all:
    - regex: '^exec\.Command(Context)?\(\s*([A-Za-z.()]+,\s*)?"(/bin/|/usr/bin/)?(ba|z)?sh",\s*"-l?c"'
    - has:
        field: arguments
        has:
          follows: {follows: {regex: '^"-l?c"$'}}
          any:
            - matches: built
            - kind: identifier
              pattern: $COMMAND
              inside:
                stopBy: {kind: block}
                follows:
                  stopBy: end
                  kind: short_var_declaration
                  all: [{has: {field: left, has: {pattern: $COMMAND}}}, {has: {field: right, has: {matches: built}}}]
metadata:
  class: command-injection
  tests: skip
  scripts: skip
  searches: file
  words: [exec.Command]
  bad:
    - |
      package main

      func ping(host string) error {
          return exec.Command("sh", "-c", "ping -c 1 "+host).Run()
      }
    - |
      package main

      func pack(ctx context.Context, path string) error {
          line := fmt.Sprintf("tar cf out.tar %s", path)
          return exec.CommandContext(ctx, "/bin/bash", "-c", line).Run()
      }
  good:
    - |
      package main

      func ping(host string) error {
          return exec.Command("ping", "-c", "1", "--", host).Run()
      }
    - |
      package main

      func run(hook, path string) {
          exec.Command("sh", "-c", hook).Run()
          exec.Command("sh", "-c", `wc -l "$1"`, "sh", "./"+path).Run()
      }
