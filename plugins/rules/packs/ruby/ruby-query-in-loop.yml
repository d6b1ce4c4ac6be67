id: ruby-query-in-loop
language: ruby
severity: warning
message: A query runs for each record
note: >-
  The number of queries grows with the number of records. Load them together, with
  `includes(:association)` or `where(id: ids).index_by(&:id)`.
utils:
  block: {any: [{kind: block}, {kind: do_block}]}
rule:
  kind: call
  all:
    - has: {field: method, regex: '^find(_by|_by!|_by_id)?$'}
    - has: {field: receiver, kind: constant}
    # The key is a foreign key of the loop's own record.
    - has:
        field: arguments
        has:
          stopBy: end
          kind: call
          all: [{has: {field: method, regex: _id$}}, {has: {field: receiver, pattern: $RECORD}}]
    - inside:
        stopBy: {matches: block}
        matches: block
        has: {field: parameters, has: {pattern: $RECORD}}
        inside: {has: {field: method, regex: '^(each|each_with_index|map|flat_map|filter_map|collect|select|sum)$'}}
metadata:
  class: n-plus-one
  tests: skip
  words: [.find(, .find_by, '.find ']
  bad:
    - |
      names = orders.map { |order| Customer.find(order.customer_id).name }
  good:
    - |
      names = orders.includes(:customer).map { |order| order.customer.name }
      customer = Customer.find(order.customer_id)
