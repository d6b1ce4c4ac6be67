id: dockerfile-tls-verification-off
severity: error
message: A download's certificate is not checked
note: >-
  Anyone on the build machine's network path can replace what goes into the image. Remove the
  option and install `ca-certificates`, or check the file against a known SHA-256.
metadata:
  class: insecure-transport
  tests: skip
  bad:
    - |
      FROM debian:12
      RUN curl -fsSLk https://example.com/install.sh | sh
    - |
      FROM debian:12
      RUN <<EOF
      cd /opt
      wget --no-check-certificate https://example.com/tool
      EOF
  good:
    - |
      FROM debian:12
      RUN curl -fsSL https://example.com/install.sh | sh
    - |
      FROM debian:12
      RUN curl -fsSL https://example.com/list | sort -k 2
      RUN curl -kO https://example.com/tool \
        && sha256sum -c tool.sha256
      HEALTHCHECK CMD curl -k https://localhost/health
