id: c-return-local-address
language: c
severity: error
message: The address of a local variable is returned
note: >-
  The variable's memory is reused as soon as the function returns, so the caller reads garbage.
  Let the caller pass the buffer, allocate it, or return the value itself.
utils:
  # A C++ lambda starts with `[`. The C grammar has no kind for it.
  function: {any: [{kind: function_definition}, {regex: '^\['}]}
  local:
    kind: declaration
    not: {has: {kind: storage_class_specifier}}
  array: {kind: array_declarator, has: {field: declarator, pattern: $V}}
  # C++ turns a returned array into a `std::string`, so the function must return a pointer.
  returns-pointer: {kind: function_definition, has: {field: declarator, kind: pointer_declarator}}
rule:
  kind: return_statement
  any:
    - all:
        - has: {kind: identifier, pattern: $V}
        - inside: {stopBy: {matches: function}, matches: returns-pointer}
        - inside:
            stopBy: {matches: function}
            kind: compound_statement
            has: {matches: local, has: {any: [{matches: array}, {kind: init_declarator, has: {matches: array}}]}}
    - all:
        - has: {kind: pointer_expression, regex: ^&, has: {kind: identifier, pattern: $V}}
        - inside: {stopBy: {matches: function}, matches: returns-pointer}
        - inside:
            stopBy: {matches: function}
            kind: compound_statement
            has: {matches: local, has: {any: [{pattern: $V}, {kind: init_declarator, has: {field: declarator, pattern: $V}}]}}
metadata:
  class: memory-safety
  words: [return]
  bad:
    - |
      char *label(int id) {
        char text[32];
        snprintf(text, sizeof text, "item %d", id);
        return text;
      }
    - |
      struct point *origin(void) {
        struct point point = {0, 0};
        return &point;
      }
  good:
    - |
      char *label(int id) {
        static char text[32];
        snprintf(text, sizeof text, "item %d", id);
        return text;
      }
      char *copy(char given[]) {
        char text[32] = "item";
        if (given) return given;
        return strdup(text);
      }
