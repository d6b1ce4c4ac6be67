id: java-swallowed-exception
language: java
severity: warning
message: Every exception is caught and dropped
note: >-
  The empty block hides bugs as well as the failure that was expected, and the code goes on as if
  the work were done. Catch the narrow type, log or rethrow it, or say in a comment why it is safe.
rule:
  kind: catch_clause
  all:
    - regex: '(?-u)\((final )?(Exception|Throwable|RuntimeException) \w+\)\s*\{\s*\}$'
    - not: {regex: '(?i-u) (ignor\w*|expected|unused|_)\)'}
    # A failure to clean up has nowhere useful to go.
    - not: {inside: {has: {field: body, regex: '(?i-u)close|shutdown|disconnect|rollback|sleep'}}}
metadata:
  class: error-handling
  tests: skip
  words: [(Exception, (Throwable, (RuntimeException, final Exception, final Throwable, final RuntimeException]
  bad:
    - |
      class Orders {
        void place(Order order) { try { store.save(order); } catch (Exception e) {} }
      }
  good:
    - |
      class Orders {
        void tidy() {
          try { socket.close(); } catch (Exception e) {}
          try { warmCache(); } catch (Exception ignored) {}
          try { warmCache(); } catch (Exception e) { /* The next request fills it. */ }
          try { size = Integer.parseInt(text); } catch (NumberFormatException e) {}
        }
      }
