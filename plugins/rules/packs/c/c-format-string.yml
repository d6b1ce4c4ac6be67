id: c-format-string
language: c
severity: error
message: A value is used as the format string
note: >-
  Each `%` in the value is read as a conversion, which prints the stack, crashes or, with `%n`,
  writes to memory. Pass `"%s"` as the format and the value after it.
# A format with arguments after it is meant to be one, so only a last argument counts.
utils:
  value:
    nthChild: {position: 1, reverse: true, ofRule: {not: {kind: comment}}}
    not: {regex: '(?i-u)fmt|format|usage|(?-i:^[A-Z_0-9]+$|^k[A-Z]|VA_ARGS)'}
    any:
      - kind: field_expression
      - {kind: subscript_expression, regex: ^argv}
      - {kind: call_expression, regex: '^(getenv|strerror)\(|(c_str|what|data)\(\)$'}
      - kind: identifier
        pattern: $V
        # A parameter or a local variable, unless the function sets it to a literal.
        inside:
          stopBy: {kind: function_definition}
          kind: function_definition
          has: {stopBy: end, matches: declares}
          not: {has: {stopBy: end, matches: sets-literal}}
  declares:
    any: [{kind: pointer_declarator}, {kind: array_declarator}]
    has: {field: declarator, pattern: $V}
  sets-literal:
    any:
      - {kind: init_declarator, has: {matches: declares}}
      - {kind: assignment_expression, has: {field: left, pattern: $V}}
    regex: '"\)?$'
    not: {regex: 'getenv\('}
rule:
  kind: call_expression
  any:
    - all:
        - has: {field: function, regex: '^(std::)?printf$'}
        - has: {field: arguments, has: {nthChild: 1, matches: value}}
    - all:
        - has: {field: function, regex: '^(std::)?([fsd]printf|asprintf|syslog)$'}
        - has: {field: arguments, has: {nthChild: 2, matches: value}}
    - all:
        - has: {field: function, regex: '^(std::)?snprintf$'}
        - has: {field: arguments, has: {nthChild: 3, matches: value}}
metadata:
  class: memory-safety
  words: [printf, syslog]
  bad:
    - |
      void say(const char *text) { printf(text); }
    - |
      void copy(char *out, size_t size, struct user *user) { snprintf(out, size, user->name); }
    - |
      void report(void) {
        char line[80];
        fgets(line, sizeof line, stdin);
        syslog(LOG_INFO, line);
      }
  good:
    - |
      static const char banner[] = "ready\n";
      void say(const char *text, const char *layout, int count) {
        const char *end = "\n";
        printf("%s", text);
        printf(layout, count);
        printf(banner);
        printf(end);
        fprintf(stderr, _("Not found\n"));
        fprintf(stderr, HELP);
      }
