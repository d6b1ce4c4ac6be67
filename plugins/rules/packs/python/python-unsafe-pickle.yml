id: python-unsafe-pickle
language: python
severity: error
message: Data from the network is unpickled
note: >-
  A pickle names functions to call while it loads, so whoever sent it can run any code.
  Use JSON, or check a signature over the bytes first.
utils:
  remote:
    regex: '(^|[(\s.])(request|req)\.(data|body|get_data|form|args|cookies|files|stream|GET|POST|FILES|COOKIES)|(requests|httpx)\.(get|post)\(|urlopen\(|(response|resp)\.content|\.recv\('
    not: {regex: 'decrypt|unsign|verif'}
rule:
  kind: call
  all:
    - has: {field: function, kind: attribute, regex: '^(pickle|cPickle|dill|cloudpickle|marshal|jsonpickle)\.(loads?|decode)$'}
    - has:
        field: arguments
        any:
          - matches: remote
          - has:
              stopBy: end
              kind: identifier
              pattern: $DATA
              inside:
                stopBy: {kind: function_definition}
                follows:
                  stopBy: end
                  kind: expression_statement
                  has: {all: [{has: {field: left, pattern: $DATA}}, {has: {field: right, matches: remote}}]}
    - not: {inside: {stopBy: end, kind: function_definition, regex: 'hmac|compare_digest|signature'}}
metadata:
  class: unsafe-deserialization
  tests: skip
  searches: file
  words: [ickle., dill., marshal.load]
  bad:
    - |
      cart = pickle.loads(base64.b64decode(request.cookies["cart"]))
    - |
      def receive(sock):
          payload = sock.recv(4096)
          log("received")
          return pickle.loads(zlib.decompress(payload))
  good:
    - |
      cart = json.loads(base64.b64decode(request.cookies["cart"]))
    - |
      with open(CACHE, "rb") as file:
          index = pickle.load(file)
      copy = pickle.loads(pickle.dumps(request))
      cart = pickle.loads(signer.unsign(request.cookies["cart"]))
