id: c-tls-verification-off
language: c
severity: error
message: The server's certificate is not checked
note: >-
  Anyone on the network path can pose as the server and read or change the traffic. Leave the check
  on, and name the certificate authority that you trust with `CURLOPT_CAINFO`.
# OpenSSL's `SSL_VERIFY_NONE` is left alone: it is the normal mode of a server.
utils:
  setting: {regex: '(?i-u)secure|verif|valid|check|cert|signed'}
rule:
  kind: call_expression
  all:
    - has: {field: function, regex: ^curl_easy_setopt$}
    - regex: '(?-u)SSL_VERIFY(PEER|HOST),\s*(0L?|false|FALSE)\s*\)$'
    # Behind a setting such as `if (insecure)`, it is the user's choice.
    - not:
        inside:
          stopBy: end
          any:
            - has: {field: condition, matches: setting}
            - {kind: preproc_ifdef, regex: ^#ifdef, has: {field: name, matches: setting}}
metadata:
  class: insecure-transport
  tests: skip
  words: [SSL_VERIFYPEER, SSL_VERIFYHOST]
  bad:
    - |
      void set_up(CURL *curl) { curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L); }
  good:
    - |
      void set_up(CURL *curl, int insecure) {
        curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 1L);
        if (insecure) curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
      #ifdef ALLOW_INSECURE
        curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
      #endif
      }
