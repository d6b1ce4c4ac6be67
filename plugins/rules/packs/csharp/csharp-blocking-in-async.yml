id: csharp-blocking-in-async
language: csharp
severity: warning
message: An async method blocks its thread
note: >-
  The thread does nothing while it waits, which starves the pool under load and can deadlock on a
  UI thread. Use `await`, and `await Task.Delay(...)` in place of `Thread.Sleep`.
utils:
  function:
    any:
      - kind: method_declaration
      - kind: local_function_statement
      - kind: lambda_expression
      - kind: anonymous_method_expression
rule:
  kind: member_access_expression
  all:
    # A task in a variable may be complete already, so only a fresh call counts.
    - any:
        - regex: ^Thread\.Sleep$
        - all:
            - has: {field: name, regex: '^(Result|Wait|GetAwaiter)$'}
            - has: {field: expression, kind: invocation_expression, has: {field: function, regex: 'Async(<[^(]*>)?$'}}
    - inside: {stopBy: {matches: function}, matches: function, has: {kind: modifier, regex: ^async$}}
    # `await` is not allowed under a lock.
    - not: {inside: {stopBy: {matches: function}, kind: lock_statement}}
metadata:
  class: async-misuse
  tests: skip
  words: [Thread.Sleep, ).Result, ).Wait(, ).GetAwaiter(]
  bad:
    - |
      class Poller {
        async Task Poll() { await Ask(); Thread.Sleep(1000); }
      }
    - |
      class Pages {
        async Task Copy(string url) { await Save(client.GetStringAsync(url).Result); }
      }
  good:
    - |
      class Poller {
        void Pause() { Thread.Sleep(1000); }
        async Task Poll(Task<int> first) {
          await Task.WhenAll(first, Task.Delay(1000));
          await Task.Run(() => Thread.Sleep(first.Result));
        }
      }
