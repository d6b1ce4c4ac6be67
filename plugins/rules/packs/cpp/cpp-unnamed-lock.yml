id: cpp-unnamed-lock
language: cpp
severity: error
message: A lock guard with no name protects nothing
note: >-
  With no name the guard is destroyed at the end of its own statement, or never takes the mutex,
  so the code below runs unlocked. Name it, as in `std::lock_guard lock(mutex);`.
rule:
  kind: expression_statement
  has:
    any:
      - {kind: call_expression, has: {field: function, matches: guard}}
      - {kind: compound_literal_expression, has: {field: type, matches: guard}}
    not: {regex: adopt_lock}
utils:
  guard: {regex: '^(std|boost)::(lock_guard|(unique|scoped|shared)_lock)(<[^()]*>)?$'}
metadata:
  class: race-condition
  words: [lock_guard, unique_lock, scoped_lock, shared_lock]
  bad:
    - |
      void Counter::add() { std::unique_lock<std::mutex>(mutex_); ++count_; }
    - |
      void Counter::add() { std::scoped_lock{mutex_}; ++count_; }
  good:
    - |
      void Counter::add() { std::lock_guard<std::mutex> lock(mutex_); ++count_; }
      void Counter::reset() { std::scoped_lock<std::mutex>{mutex_}, count_ = 0; }
