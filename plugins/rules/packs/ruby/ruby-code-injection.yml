id: ruby-code-injection
language: ruby
severity: error
message: The request chooses which code runs
note: >-
  Whoever sends the request can run any code, call any method or create any class. Look the value
  up in a fixed hash of the choices that you allow.
utils:
  request: {regex: '^(params|cookies)\[[^\]]*\](\[[^\]]*\]|\.(to_s|to_sym|classify|camelize|strip))*$'}
rule:
  kind: call
  all:
    - any:
        - all:
            - has: {field: method, regex: '^((instance_|class_|module_)?eval|(public_)?send|__send__|const_get)$'}
            - has: {field: arguments, has: {nthChild: 1, matches: request}}
        - all:
            - has: {field: method, regex: 'eval$'}
            - has: {field: arguments, has: {nthChild: 1, kind: string, has: {kind: interpolation, has: {matches: request}}}}
        - all:
            - has: {field: method, regex: '^(safe_)?constantize$'}
            - has: {field: receiver, matches: request}
    # The method checks the value against a list or a base class.
    - not: {inside: {stopBy: end, kind: method, regex: '(?-u)include\?|\.in\?|\.key\?|\bcase params| <=? [A-Z][a-z]'}}
metadata:
  class: code-injection
  tests: skip
  words: ['params[', 'cookies[']
  bad:
    - |
      total = eval(params[:formula])
    - |
      record = params[:type].classify.constantize.find(params[:id])
    - |
      order.public_send(params[:step])
  good:
    - |
      order.public_send(STEPS.fetch(params[:step]))
      order.send(:note=, params[:note])
    - |
      def advance
        order.public_send(params[:step]) if STEPS.include?(params[:step])
      end
    - |
      def report_class
        found = params[:type].safe_constantize
        found if found && found < Report
      end
