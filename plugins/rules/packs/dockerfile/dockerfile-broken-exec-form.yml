id: dockerfile-broken-exec-form
severity: error
message: This list is not JSON, so it runs as a shell command
note: >-
  Docker hands anything but valid JSON to `/bin/sh -c`, brackets and all, so the image builds and
  the container fails to start. Use double quotes, with one comma between the words.
metadata:
  class: api-misuse
  bad:
    - |
      FROM node:22
      CMD ['node', 'server.js']
    - |
      FROM node:22
      ENTRYPOINT [ "node", \
        "server.js" "--quiet" ]
  good:
    - |
      FROM node:22
      CMD ["node", "server.js"]
    - |
      FROM node:22
      # CMD ['node']
      RUN [ "$(id -u)" = 0 ]
      COPY <<EOF /notes
      CMD ['node']
      EOF
      ENTRYPOINT []
      CMD ["sh", "-c", \
        # The quotes are escaped.
        "echo \"it's up\" \\"]
