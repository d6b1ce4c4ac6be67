id: dockerfile-lost-shell-state
severity: warning
message: This has no effect on the next instruction
note: >-
  Each `RUN` has a shell of its own, so its folder and variables end with it. Use `WORKDIR` or
  `ENV`, or join the commands with `&&`.
metadata:
  class: logic-error
  bad:
    - |
      FROM python:3.13
      RUN . /venv/bin/activate
      RUN pip install flask
    - |
      FROM node:22
      RUN export NODE_ENV=production
    - |
      FROM node:22
      run cd /app
  good:
    - |
      FROM python:3.13
      ENV PATH=/venv/bin:$PATH
      RUN pip install flask
    - |
      FROM node:22
      RUN cd /app \
        && npm ci
