id: c-shell-injection
language: c
severity: warning
message: A value is pasted into a shell command
note: >-
  The shell reads spaces, quotes, `;` and `$(...)` in the value as its own syntax, so the value
  can break the command or run another. Pass a list of arguments to `posix_spawn` or `execv`.
rule:
  kind: call_expression
  all:
    - has: {field: function, regex: '^(std::)?sn?printf$'}
    - has:
        field: arguments
        all:
          - has: {kind: string_literal, regex: '%s'}
          - has: {nthChild: 1, pattern: $COMMAND}
          - regex: '",([^"]*,)?\s*[a-z][^"]*$'
          - not: {regex: '(?i-u)quot|escap'}
    - inside:
        stopBy: {kind: function_definition}
        kind: function_definition
        has:
          stopBy: end
          kind: call_expression
          all:
            - has: {field: function, regex: '^(std::)?(system|_?popen)$'}
            - has: {field: arguments, has: {pattern: $COMMAND}}
metadata:
  class: command-injection
  tests: skip
  words: [system(, system (, popen]
  bad:
    - |
      int pack(const char *path) {
        char command[256];
        snprintf(command, sizeof command, "tar cf out.tar %s", path);
        return system(command);
      }
  good:
    - |
      int stop(int pid, const char *name) {
        char command[256], message[256];
        snprintf(message, sizeof message, "stopping %s", name);
        snprintf(command, sizeof command, "kill %d", pid);
        snprintf(command, sizeof command, "ls %s", SPOOL);
        return system(command);
      }
