id: cpp-exception-not-thrown
language: cpp
severity: error
message: An exception is created but not thrown
note: The object is destroyed at once, and the code goes on as if nothing had failed. Add `throw`.
rule:
  kind: call_expression
  pattern: $EXCEPTION
  all:
    - has: {field: function, regex: '^std::((runtime|logic|domain|length|range|overflow|underflow|system)_error|invalid_argument|out_of_range)$'}
    - inside: {kind: expression_statement}
fix: throw $EXCEPTION
metadata:
  class: error-handling
  words: [_error(, 'std::invalid_argument', 'std::out_of_range']
  bad:
    - |
      void resize(int size) { if (size < 0) std::invalid_argument("negative size"); }
  good:
    - |
      void resize(int size) {
        if (size < 0) throw std::invalid_argument("negative size");
        report(std::runtime_error("too late"));
      }
