id: ruby-unsafe-deserialization
language: ruby
severity: error
message: Data from outside is loaded as Ruby objects
note: >-
  `Marshal.load` and `YAML.unsafe_load` create whichever objects the data names, and chains of
  library objects run commands while they load. Use `JSON.parse` or `YAML.safe_load`.
# Objects that a program stored for itself are common, so only data from a request counts.
utils:
  request: {regex: '(?-u)\b(params|cookies)\[|\brequest\.(body|raw_post|cookies|headers)'}
rule:
  kind: call
  all:
    - regex: '^(::)?(Marshal\.(load|restore)|(YAML|Psych)\.unsafe_load|Oj\.object_load)[ (]'
    - has:
        field: arguments
        any:
          - matches: request
          - has:
              stopBy: end
              kind: identifier
              pattern: $V
              inside:
                stopBy: {kind: method}
                kind: method
                has:
                  stopBy: end
                  kind: assignment
                  all: [{has: {field: left, pattern: $V}}, {has: {field: right, matches: request}}]
metadata:
  class: unsafe-deserialization
  tests: skip
  words: [Marshal., unsafe_load, object_load]
  bad:
    - |
      cart = Marshal.load(Base64.decode64(cookies[:cart]))
    - |
      def import
        text = request.body.read
        YAML.unsafe_load(text)
      end
  good:
    - |
      copy = Marshal.load(Marshal.dump(cart))
      settings = YAML.safe_load(request.body.read)
