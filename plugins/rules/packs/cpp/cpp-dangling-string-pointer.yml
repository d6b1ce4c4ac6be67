id: cpp-dangling-string-pointer
language: cpp
severity: error
message: The pointer outlives the string that it points into
note: >-
  A temporary string is destroyed at the end of its statement, and a local one when the function
  returns, so the pointer or view reads freed memory. Keep or return the `std::string` itself.
utils:
  into-temporary:
    kind: call_expression
    regex: '\)\.(c_str|data)\(\)$'
    has:
      has:
        field: argument
        any:
          - {kind: parenthesized_expression, has: {kind: binary_expression, has: {kind: string_literal}}}
          - kind: call_expression
            has: {field: function, regex: '^std::(string|to_string|format)$|^fmt::format$|\.toStdString$|(?i-u:(ss|stream|os|out|buf|buffer)_?)\.str$'}
  returns-pointer:
    kind: function_definition
    any:
      - has: {field: declarator, kind: pointer_declarator}
      - has: {field: type, regex: string_view$}
  function: {any: [{kind: function_definition}, {kind: lambda_expression}]}
rule:
  any:
    - kind: init_declarator
      all:
        - has: {field: value, matches: into-temporary}
        - any:
            - has: {field: declarator, kind: pointer_declarator}
            - inside: {has: {field: type, regex: '^auto$|string_view$'}}
    - kind: return_statement
      all:
        - regex: '\.(c_str|data)\(\);$'
        - inside: {stopBy: {matches: function}, matches: returns-pointer}
        - any:
            - has: {matches: into-temporary}
            - all:
                - has: {has: {field: function, has: {field: argument, kind: identifier, pattern: $V}}}
                - inside:
                    stopBy: {matches: function}
                    kind: compound_statement
                    has:
                      kind: declaration
                      regex: '^(const )?(std::)?string '
                      has: {any: [{pattern: $V}, {kind: init_declarator, has: {field: declarator, pattern: $V}}]}
metadata:
  class: memory-safety
  words: [.c_str(), .data()]
  bad:
    - |
      void show(int id) { const char *text = std::to_string(id).c_str(); puts(text); }
    - |
      const char *label(int id) {
        std::string text = "item " + std::to_string(id);
        return text.c_str();
      }
  good:
    - |
      void show(int id) {
        puts(std::to_string(id).c_str());
        std::string copy = std::to_string(id).c_str();
        const char *name = user.name().c_str();
      }
      const char *label() { static std::string text = load(); return text.c_str(); }
      const char *Error::what() { const std::string &text = message_; return text.c_str(); }
      std::string trimmed() { std::string text = load(); return text.c_str(); }
