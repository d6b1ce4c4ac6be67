id: java-tls-verification-off
language: java
severity: error
message: The server's certificate is not checked
note: >-
  A trust manager or host name verifier that accepts everything lets anyone on the network path
  pose as the server. Keep the defaults, and load the certificate authority that you trust into a
  `KeyStore` for `TrustManagerFactory`.
rule:
  all:
    - any:
        - kind: method_declaration
          all:
            - has: {field: name, regex: ^checkServerTrusted$}
            - has: {field: body, not: {has: {regex: '^[^{}/]'}}}
        - kind: method_declaration
          regex: '(?-u)verify\(\s*(final )?String \w+,\s*(final )?SSLSession \w+\)\s*\{\s*return true;\s*\}$'
        - kind: method_invocation
          all:
            - has: {field: name, regex: '[hH]ostnameVerifier$'}
            - has: {field: arguments, regex: '(?-u)-> *true\)$|NoopHostnameVerifier|ALLOW_ALL_HOSTNAME'}
        - kind: field_access
          regex: '^(InsecureTrustManagerFactory|TrustAllStrategy)\.INSTANCE$'
    # Behind a setting, or under a name that says so, it is the user's choice.
    - not:
        inside:
          stopBy: end
          any:
            - has: {field: condition, regex: '(?i-u)secure|unsafe|verif|valid|signed|trust|ignore|skip|disable'}
            - any: [{kind: method_declaration}, {kind: class_declaration}, {kind: variable_declarator}]
              has: {field: name, regex: '(?i-u)insecure|non_?(validat|verify)'}
metadata:
  class: insecure-transport
  tests: skip
  words: [checkServerTrusted, SSLSession, ostnameVerifier, InsecureTrustManagerFactory, TrustAllStrategy]
  bad:
    - |
      class Trust implements X509TrustManager {
        public void checkClientTrusted(X509Certificate[] chain, String type) {}
        public void checkServerTrusted(X509Certificate[] chain, String type) {}
      }
    - |
      class Client {
        void setUp(HttpsURLConnection connection) { connection.setHostnameVerifier((host, session) -> true); }
      }
    - |
      class Hosts implements HostnameVerifier {
        @Override public boolean verify(String host, SSLSession session) { return true; }
      }
  good:
    - |
      class Client {
        public void checkServerTrusted(X509Certificate[] chain, String type) { pins.check(chain); }
        void setUp(HttpsURLConnection connection) {
          if (options.insecure) connection.setHostnameVerifier((host, session) -> true);
        }
      }
    - |
      class Modes {
        static final TrustManager INSECURE = new X509TrustManager() {
          public void checkServerTrusted(X509Certificate[] chain, String type) {}
        };
      }
