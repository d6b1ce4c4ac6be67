id: c-unbounded-read
language: c
severity: error
message: Input of any length is read into a buffer
note: >-
  `gets`, and `%s` or `%[` with no width, write past the end of the buffer when the input is long.
  Use `fgets`, or give a width one less than the buffer's size, as in `%63s`.
# `sscanf` is left alone, because its input may already be shorter than the buffer.
rule:
  kind: call_expression
  any:
    - all:
        - has: {field: function, regex: '^(std::)?gets$'}
        - has: {field: arguments, has: {nthChild: 1}, not: {has: {nthChild: 2}}}
    - all:
        - has: {field: function, regex: '^(std::)?f?scanf$'}
        - has: {field: arguments, has: {kind: string_literal, regex: '[^%]%[s\[]'}}
metadata:
  class: memory-safety
  tests: skip
  words: [gets(, gets (, scanf]
  bad:
    - |
      void ask(void) { char name[64]; gets(name); }
    - |
      void load(FILE *file) { char name[64]; int age; fscanf(file, "%d %s", &age, name); }
  good:
    - |
      void ask(void) {
        char name[64];
        fgets(name, sizeof name, stdin);
        scanf("%*s %63s", name);
      }
