id: java-resource-leak
language: java
severity: warning
message: This file or connection is never closed
note: >-
  It stays open after the method ends, so the program runs out of handles or pooled connections,
  and buffered output can be lost. Open it in a `try (...)` header.
rule:
  kind: local_variable_declaration
  all:
    - has:
        kind: variable_declarator
        all:
          - has:
              field: value
              regex: '(?-u)^(new \w+\(\s*)*(new (File(Input|Output)Stream|File(Reader|Writer)|RandomAccessFile|(Zip|Jar)File)|Files\.new(Buffered\w+|\w+putStream)|(DriverManager|\w*[dD]ataSource)\.getConnection)\('
              not: {has: {field: object, any: [{kind: method_invocation}, {kind: object_creation_expression}]}}
          - has: {field: name, pattern: $HANDLE}
    - not: {regex: '@(lombok\.)?Cleanup'}
    # Any use but a call of its own methods may hand it to an owner who closes it.
    - inside:
        kind: block
        not:
          has:
            stopBy: end
            kind: identifier
            pattern: $HANDLE
            not:
              any:
                - inside: {kind: variable_declarator, field: name}
                - inside: {kind: method_invocation, field: object, not: {has: {field: name, regex: '^(close|getChannel|lines)$'}}}
metadata:
  class: resource-leak
  tests: skip
  words: [new FileInputStream, new FileOutputStream, new FileReader, new FileWriter, new RandomAccessFile, new ZipFile, new JarFile, Files.new, .getConnection(]
  bad:
    - |
      class Notes {
        String title(String path) throws IOException {
          BufferedReader reader = new BufferedReader(new FileReader(path));
          return reader.readLine();
        }
      }
  good:
    - |
      class Notes {
        String title(String path) throws IOException {
          try (BufferedReader reader = new BufferedReader(new FileReader(path))) { return reader.readLine(); }
        }
        void save(String path) throws IOException {
          Writer writer = new FileWriter(path);
          try { writer.write(text); } finally { writer.close(); }
        }
        Source open(String path) throws IOException {
          InputStream in = new FileInputStream(path);
          return new Source(in);
        }
      }
