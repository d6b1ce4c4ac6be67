id: python-tls-verification-off
language: python
severity: error
message: The server's certificate is not checked
note: >-
  With this setting, anyone on the network path can pose as the server and read or change the
  traffic. Remove it, and name the certificate authority that you trust in `verify` or `cafile`.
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
        - {kind: assignment, regex: '^[a-z_.]*session\.verify *= *False$'}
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
  good:
    - |
      requests.get(url, verify="/etc/ssl/internal.pem")
      archive.load(path, verify=False)
    - |
      if options.insecure:
          client = httpx.Client(verify=False)
