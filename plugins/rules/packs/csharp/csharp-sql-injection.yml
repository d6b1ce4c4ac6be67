id: csharp-sql-injection
language: csharp
severity: error
message: A value is pasted into the text of an SQL query
note: >-
  A value that holds a quote or SQL of its own changes what the query does. Write a parameter such
  as `@name` and pass the value separately, or use Entity Framework's `FromSql`, which does so.
# Only places where a parameter could stand count: after a comparison or an opening quote.
utils:
  function: {any: [{kind: method_declaration}, {kind: constructor_declaration}]}
  prepared: {regex: '(?i-u)quot|escap|saniti|param|literal|table|column|schema|sql|expr|replace'}
  # A `string` parameter, or something read from a request or a text box.
  text:
    not: {matches: prepared}
    any:
      - regex: '^[rR]equest(\.[[:word:]]+)?\[[^+]*$|^[[:word:].]+\.(Text|Name|UserName|Username|Email|Password|Title)$'
      - kind: identifier
        pattern: $V
        inside:
          stopBy: {matches: function}
          matches: function
          has:
            stopBy: end
            any:
              - {kind: parameter, all: [{has: {field: name, pattern: $V}}, {has: {field: type, regex: '^[sS]tring\??$'}}]}
              - {kind: variable_declarator, has: {field: name, pattern: $V}, regex: '(?-u)= *([rR]equest\b|Console\.ReadLine|[\w.]+\.(Text|Trim\(\))$)'}
  slot: {regex: '(?i-u)(([<>=]|like)\s*(N?''%?)?|[(,]\s*N?'')"?$'}
  pasted:
    any:
      - {kind: interpolation, follows: {matches: slot}, has: {matches: text}}
      - {kind: binary_expression, all: [{has: {field: left, matches: slot}}, {has: {field: right, matches: text}}]}
  built:
    regex: '(?i-u)^[$@]*"+\s*(select|insert|update|delete|with|where|and|or)\s'
    all:
      # Finding a node's parent costs its depth, so long sums are set aside.
      - not: {regex: '^([^+]*[+]){100}'}
      - any: [{matches: pasted}, {has: {stopBy: end, matches: pasted}}]
  runs-query:
    any:
      - {kind: object_creation_expression, has: {field: type, regex: '(?i-u)(sql|sqlite|db|odbc|oracle)(Command|DataAdapter)$'}}
      - {kind: invocation_expression, has: {field: function, regex: '\.([[:word:]]+Raw|Query(First|Single|Multiple)?(OrDefault)?|Execute(Scalar|Reader|NonQuery)?)(Async)?(<[^(]*>)?$'}}
  command-text: {kind: assignment_expression, has: {field: left, regex: CommandText$}}
rule:
  any:
    - kind: argument
      all:
        - has: {matches: built}
        - inside: {inside: {matches: runs-query}}
    - {matches: command-text, has: {field: right, matches: built}}
    - all:
        - any:
            - {kind: variable_declarator, all: [{has: {matches: built}}, {has: {field: name, pattern: $QUERY}}]}
            - {kind: assignment_expression, all: [{has: {field: right, matches: built}}, {has: {field: left, pattern: $QUERY}}]}
        - inside:
            stopBy: {matches: function}
            matches: function
            has:
              stopBy: end
              any:
                - {matches: runs-query, has: {field: arguments, has: {has: {pattern: $QUERY}}}}
                - {matches: command-text, has: {field: right, pattern: $QUERY}}
metadata:
  class: sql-injection
  tests: skip
  words: [Command, DataAdapter, Raw, .Query, .Execute]
  bad:
    - |
      class Users {
        void Find(string name) { db.Users.FromSqlRaw($"SELECT * FROM Users WHERE Name = '{name}'"); }
      }
    - |
      class Users {
        void Remove() {
          var id = Request.Query["id"];
          var sql = "DELETE FROM Users WHERE Id = " + id;
          using var command = new SqlCommand(sql, connection);
        }
      }
    - |
      class Users {
        void Find(User user) { command.CommandText = "SELECT * FROM Users WHERE Email = '" + user.Email + "'"; }
      }
  good:
    - |
      class Users {
        void Find(string name, string table, int id) {
          db.Users.FromSql($"SELECT * FROM Users WHERE Name = {name}");
          connection.Query<User>("SELECT * FROM Users WHERE Name = @name", new { name });
          connection.Query<User>($"SELECT * FROM {table} WHERE Id = {id} AND Kind = '{Kind}'");
          connection.Execute($"DELETE FROM Users WHERE Name = '{Escape(name)}'");
        }
      }
