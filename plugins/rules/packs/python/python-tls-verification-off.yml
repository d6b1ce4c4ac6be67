id: python-tls-verification-off
language: python
severity: error
message: The server's certificate is not checked
note: >-
  With `verify=False`, anyone on the network path can pose as the server and read or change the
  traffic. Remove it, or set `verify` to the path of the certificate authority that you trust.
rule:
  kind: keyword_argument
  all:
    - has: {field: value, kind: 'false'}
    - has: {field: name, pattern: verify}
    - inside:
        inside:
          has:
            field: function
            regex: '^(requests|httpx|boto3)\.[A-Za-z_]+$|([Ss]ession|[Cc]lient|http)(\(\))?\.(get|post|put|patch|delete|head|request|send)$'
    # Behind a setting such as `if insecure:`, it is the user's choice.
    - not:
        inside:
          stopBy: {kind: function_definition}
          has: {field: condition, regex: '(?i-u)insecure|verif|self_?signed'}
metadata:
  class: insecure-transport
  tests: skip
  words: ['verify=', 'verify =']
  bad:
    - |
      requests.get(url, timeout=5, verify=False)
    - |
      self.session.post(url, verify=False)
    - |
      client = httpx.AsyncClient(verify=False)
  good:
    - |
      requests.get(url, verify="/etc/ssl/internal.pem")
      archive.load(path, verify=False)
    - |
      if options.insecure:
          client = httpx.Client(verify=False)
