id: csharp-async-foreach
language: csharp
severity: error
message: '`ForEach` does not wait for an async callback'
note: >-
  The callback becomes `async void`, so the code after it runs before the work is done, and an
  exception in it ends the process. Use `foreach` with `await`, `Task.WhenAll` or
  `Parallel.ForEachAsync`.
rule:
  kind: invocation_expression
  all:
    - has: {field: function, regex: '\.ForEach$|^Parallel\.(For|Invoke)$'}
    - has: {field: arguments, has: {regex: '^async[ (]'}}
    # A library's own `ForEach` may return a task.
    - inside: {kind: expression_statement}
metadata:
  class: async-misuse
  words: [.ForEach(, Parallel.]
  bad:
    - |
      class Orders {
        void SaveAll(List<Order> orders) { orders.ForEach(async order => await Save(order)); }
      }
  good:
    - |
      class Orders {
        async Task SaveAll(List<Order> orders) {
          await Parallel.ForEachAsync(orders, async (order, token) => await Save(order));
          await stream.ForEach(async order => await Save(order));
          orders.ForEach(order => tasks.Add(Save(order)));
        }
      }
