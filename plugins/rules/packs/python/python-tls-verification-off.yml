id: python-tls-verification-off
language: python
severity: error
message: The server's certificate is not checked
note: >-
  With this setting, anyone on the network path can pose as the server and read or change the
  traffic. Remove it, and name the certificate authority that you trust in `verify` or `cafile`.
utils:
  session: {kind: call, has: {field: function, regex: '(?i-u)session$'}}
  opens:
    kind: expression_statement
    has: {all: [{has: {field: left, pattern: $SESSION}}, {has: {field: right, matches: session}}]}
  code: {not: {kind: comment}}
  # One of the last 8 statements opens the session.
  opened-above: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: opens}, {matches: opened-above-7}]}]}}
  opened-above-7: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: opens}, {matches: opened-above-6}]}]}}
  opened-above-6: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: opens}, {matches: opened-above-5}]}]}}
  opened-above-5: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: opens}, {matches: opened-above-4}]}]}}
  opened-above-4: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: opens}, {matches: opened-above-3}]}]}}
  opened-above-3: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: opens}, {matches: opened-above-2}]}]}}
  opened-above-2: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: opens}, {matches: opened-above-1}]}]}}
  opened-above-1: {follows: {stopBy: {matches: code}, all: [{matches: code}, {matches: opens}]}}
rule:
  all:
    - any:
        - kind: keyword_argument
          all:
            - has: {field: value, kind: 'false'}
            - has: {field: name, pattern: verify}
            - inside:
                inside:
                  has:
                    field: function
                    regex: '^(requests|httpx|boto3)\.[A-Za-z_]+$|([Ss]ession|[Cc]lient|http)(\(\))?\.(get|post|put|patch|delete|head|request|send)$'
        - kind: assignment
          all:
            - regex: '^[A-Za-z0-9_.]+\.verify *= *False$'
            - has: {field: left, has: {field: object, pattern: $SESSION}}
            - any:
                - regex: '(?i-u)sess(ion)?\.verify'
                - inside:
                    stopBy: {kind: function_definition}
                    any:
                      - matches: opened-above
                      - kind: with_statement
                        has:
                          kind: with_clause
                          has:
                            stopBy: end
                            kind: as_pattern
                            all: [{has: {matches: session}}, {has: {field: alias, has: {pattern: $SESSION}}}]
        - {kind: attribute, regex: '^ssl\._create_unverified_context$'}
    # Behind a setting such as `if insecure:`, it is the user's choice.
    - not:
        inside:
          stopBy: {kind: function_definition}
          any:
            - has: {field: condition, regex: '(?i-u)insecure|verif|self_?signed|ssl|tls|cert'}
            - has: {field: name, regex: 'insecure|unverified'}
metadata:
  class: insecure-transport
  tests: skip
  words: ['verify=', 'verify =', _create_unverified]
  bad:
    - |
      requests.get(url, timeout=5, verify=False)
    - |
      self.session.post(url, verify=False)
    - |
      client = httpx.AsyncClient(verify=False)
    - |
      session.verify = False
    - |
      urlopen(url, context=ssl._create_unverified_context())
    - |
      s = requests.Session()
      s.headers.update(HEADERS)
      s.verify = False
    - |
      with requests.Session() as s:
          s.verify = False
  good:
    - |
      requests.get(url, verify="/etc/ssl/internal.pem")
      archive.load(path, verify=False)
    - |
      if options.insecure:
          client = httpx.Client(verify=False)
    - |
      options = Options()
      options.verify = False
