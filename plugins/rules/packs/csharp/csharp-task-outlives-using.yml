id: csharp-task-outlives-using
language: csharp
severity: warning
message: The task is returned after `using` disposes what it works with
note: >-
  The method returns, and disposes the object, while the task is still running. The task can then
  fail with `ObjectDisposedException` or be cancelled. Make the method `async` and write
  `return await`.
utils:
  function: {any: [{kind: method_declaration}, {kind: local_function_statement}, {kind: lambda_expression}]}
  # Declares the object whose method is called, or one of its arguments.
  declares:
    kind: variable_declaration
    has: {kind: variable_declarator, has: {field: name, pattern: $OBJECT}}
    not: {regex: 'MemoryStream|StringReader|StringWriter'}
  disposed:
    kind: identifier
    pattern: $OBJECT
    inside:
      stopBy: {matches: function}
      any:
        - {kind: using_statement, has: {matches: declares}}
        - {kind: block, has: {kind: local_declaration_statement, regex: '^using ', has: {matches: declares}}}
rule:
  kind: return_statement
  has:
    kind: invocation_expression
    all:
      - has: {field: function, regex: 'Async(<[^(]*>)?$'}
      - any:
          - has: {field: function, has: {stopBy: {kind: argument_list}, matches: disposed}}
          - has: {field: arguments, has: {has: {matches: disposed}}}
metadata:
  class: async-misuse
  words: [Async]
  bad:
    - |
      class Pages {
        Task<string> Get(string url) {
          using var client = new HttpClient();
          return client.GetStringAsync(url);
        }
      }
    - |
      class Pages {
        Task Send(string path) {
          using (var file = File.OpenRead(path)) { return store.UploadAsync(file); }
        }
      }
  good:
    - |
      class Pages {
        async Task<string> Get(string url) {
          using var client = new HttpClient();
          return await client.GetStringAsync(url);
        }
        Task Send(string path) {
          using var reader = File.OpenText(path);
          return store.UploadAsync(reader.ReadToEnd());
        }
      }
