id: ruby-tls-verification-off
language: ruby
severity: error
message: The server's certificate is not checked
note: >-
  Anyone on the network path can pose as the server and read or change the traffic. Keep
  `VERIFY_PEER`, and name the certificate authority that you trust with `ca_file`.
rule:
  any: [{kind: assignment}, {kind: pair}]
  all:
    - regex: '(?-u)^[\w.@:\[\]]*verify\w*\]?\s*(:|=>?)\s*(::)?OpenSSL::SSL::VERIFY_NONE$|^:?(verify_ssl|ssl_verifypeer)\s*(:|=>)\s*false$|^ssl: \{ *verify: false'
    # Behind a setting such as `if insecure`, or as one of two modes, it is the user's choice.
    - not:
        inside:
          stopBy: end
          any:
            - has: {field: condition, regex: '(?i-u)secure|verif|valid|cert|signed|check|peer|develop'}
            - {any: [{kind: if}, {kind: unless}, {kind: case}], regex: VERIFY_PEER}
metadata:
  class: insecure-transport
  tests: skip
  words: [VERIFY_NONE, verify_ssl, ssl_verifypeer, 'verify: false']
  bad:
    - |
      http.verify_mode = OpenSSL::SSL::VERIFY_NONE
    - |
      client = Faraday.new(url, ssl: { verify: false })
  good:
    - |
      http.verify_mode = OpenSSL::SSL::VERIFY_PEER
      http.verify_mode = OpenSSL::SSL::VERIFY_NONE if options[:insecure]
      http.verify_mode = strict ? OpenSSL::SSL::VERIFY_PEER : OpenSSL::SSL::VERIFY_NONE
    - |
      if mode == "lax"
        http.verify_mode = OpenSSL::SSL::VERIFY_NONE
      else
        http.verify_mode = OpenSSL::SSL::VERIFY_PEER
      end
