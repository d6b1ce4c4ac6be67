id: csharp-swallowed-exception
language: csharp
severity: warning
message: Every exception is caught and dropped
note: >-
  The empty block hides bugs as well as the failure that was expected, and the code goes on as if
  the work were done. Catch the narrow type, log or rethrow it, or say in a comment why it is safe.
rule:
  kind: catch_clause
  all:
    - regex: '(?-u)^catch\s*(\((System\.)?Exception( \w+)?\))?\s*\{\s*\}$'
    - not: {regex: '(?i-u) (ignor\w*|expected|unused|_)\)'}
    # A failure to clean up or to log has nowhere useful to go.
    - not: {inside: {has: {field: body, regex: '(?i-u)close|dispose|delete|shutdown|disconnect|rollback|cancel|abort|kill|stop|sleep|\blog'}}}
metadata:
  class: error-handling
  tests: skip
  words: [catch]
  bad:
    - |
      class Orders {
        void Place(Order order) { try { store.Save(order); } catch (Exception) { } }
      }
    - |
      class Orders {
        void Place(Order order) { try { store.Save(order); } catch { } }
      }
  good:
    - |
      class Orders {
        void Tidy() {
          try { socket.Dispose(); } catch { }
          try { WarmCache(); } catch (Exception) { /* The next request fills it. */ }
          try { WarmCache(); } catch (Exception e) when (e is IOException) { }
          try { size = int.Parse(text); } catch (FormatException) { }
        }
      }
