id: ruby-sql-injection
language: ruby
severity: error
message: A value is pasted into the text of an SQL query
note: >-
  A value that holds a quote or SQL of its own changes what the query does. Pass it separately, as
  in `where("name = ?", name)` or `where(name: name)`, and check a sort order against a fixed list.
utils:
  function: {any: [{kind: method}, {kind: singleton_method}]}
  request: {regex: '^(params|cookies)(\[[^\]]*\])+(\.(to_s|strip|downcase|upcase))*$'}
  sets: {kind: assignment, has: {field: left, pattern: $V}}
  set-from-request:
    kind: identifier
    pattern: $V
    inside:
      stopBy: {matches: function}
      all:
        - matches: function
        - regex: '(params|cookies)\['
        - not: {regex: 'include\?|\.in\?'}
        - has: {stopBy: end, matches: sets, has: {field: right, matches: request}}
  parameter:
    kind: identifier
    pattern: $V
    not: {regex: 'quot|escap|saniti|table|column|sql|expr'}
    inside:
      stopBy: {matches: function}
      all:
        - has: {field: parameters, has: {any: [{pattern: $V}, {has: {field: name, pattern: $V}}]}}
        - matches: function
        - not: {has: {stopBy: end, matches: sets}}
  # Text from the request anywhere in the query, or a parameter where a placeholder could stand.
  pasted:
    kind: interpolation
    any:
      - has: {any: [{matches: request}, {matches: set-from-request}]}
      - all: [{follows: {regex: '(?i-u)([=<>]|like)\s*(''%?)?$|[(,]\s*''$'}}, {has: {matches: parameter}}]
  runs-query:
    kind: call
    has: {field: method, regex: '^(where|having|joins|(re)?order|(find|count)_by_sql|execute|exec_query|select_(all|one|rows|values?)|(update|delete)_all)$'}
rule:
  any:
    - kind: string
      all:
        - has: {kind: interpolation}
        - any:
            - all: [{inside: {kind: argument_list, inside: {matches: runs-query}}}, {nthChild: 1}]
            - inside:
                all:
                  - any: [{kind: assignment}, {kind: operator_assignment}]
                  - has: {field: right, regex: '(?i-u)select |where |like |[=<>] *''?#'}
                  - has: {field: left, pattern: $QUERY}
                  - inside:
                      stopBy: {matches: function}
                      matches: function
                      has: {stopBy: end, matches: runs-query, has: {field: arguments, has: {nthChild: 1, pattern: $QUERY}}}
        - has: {matches: pasted}
    # A heredoc's text comes after the statement that opens it.
    - kind: heredoc_body
      all:
        - regex: '(?i-u)^\s*(select|insert|update|delete|with)\s'
        - has: {matches: pasted}
        - inside: {stopBy: {matches: function}, matches: function, has: {stopBy: end, matches: runs-query}}
metadata:
  class: sql-injection
  tests: skip
  words: ['#{']
  bad:
    - |
      User.where("name = '#{params[:user][:name]}'")
    - |
      def index
        sort = params[:sort]
        @users = User.order("#{sort} DESC")
      end
    - |
      def find(name)
        sql = "SELECT * FROM users WHERE name LIKE '%#{name}%'"
        User.find_by_sql(sql)
      end
    - |
      def remove(email)
        connection.execute(<<~SQL)
          DELETE FROM users WHERE email = '#{email}'
        SQL
      end
  good:
    - |
      def index(name)
        since = 90.days.ago
        User.where("name LIKE ?", "%#{params[:name]}%")
        User.where("#{table_name}.id = #{params[:id].to_i} AND kind = '#{KIND}'")
        User.where("name = #{connection.quote(name)} AND created_at > '#{since}'")
        logger.info("name = '#{name}'")
      end
