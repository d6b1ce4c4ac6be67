id: c-sizeof-pointer
language: c
severity: error
message: '`sizeof` gives the size of the pointer, not of the buffer'
note: >-
  Only 4 or 8 bytes are cleared, copied or compared. An array parameter is a pointer too. Write
  `sizeof *pointer` for one object, or pass the buffer's length.
utils:
  size:
    kind: sizeof_expression
    has: {any: [{kind: identifier, pattern: $P}, {kind: parenthesized_expression, has: {kind: identifier, pattern: $P}}]}
  pointer: {kind: pointer_declarator, has: {field: declarator, pattern: $P}}
  array: {kind: array_declarator, has: {field: declarator, pattern: $P}}
rule:
  kind: call_expression
  all:
    - has: {field: function, regex: '^(std::)?(mem(set|cpy|move|cmp)|strn(cpy|cat|cmp)|strl(cpy|cat)|v?snprintf|(explicit_)?bzero|fgets|read|recv)$'}
    - has: {field: arguments, all: [{has: {matches: size}}, {has: {pattern: $P}}, {not: {regex: '&|%.*sizeof'}}]}
    - inside:
        stopBy: {kind: function_definition}
        kind: function_definition
        any:
          - has: {field: declarator, has: {stopBy: end, matches: array}}
          - has: {stopBy: end, matches: pointer}
        not:
          any:
            - has: {field: body, has: {stopBy: end, matches: array}}
            # What a `char **` points to has the size of a pointer.
            - has: {stopBy: end, kind: pointer_declarator, has: {matches: pointer}}
metadata:
  class: memory-safety
  words: [sizeof]
  bad:
    - |
      void reset(struct state *state) { memset(state, 0, sizeof(state)); }
    - |
      void label(char out[64], int id) { snprintf(out, sizeof out, "item %d", id); }
  good:
    - |
      void reset(struct state *state, char *slot, void *next) {
        char name[64];
        char *words[8];
        memset(state, 0, sizeof(*state));
        memset(name, 0, sizeof(name));
        memset(words, 0, sizeof(words));
        memcpy(slot, &next, sizeof(next));
        snprintf(name, 64, "%p takes %zu", next, sizeof(next));
      }
