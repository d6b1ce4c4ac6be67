id: java-unsafe-deserialization
language: java
severity: warning
message: The data chooses which classes are created
note: >-
  Whoever writes the data can name any class on the class path, and chains of library classes run
  commands while they load. Read JSON into fixed types, or allow only the classes that you expect
  with an `ObjectInputFilter` or a `BasicPolymorphicTypeValidator`.
rule:
  any:
    # Objects that a program stored for itself are common, so only bytes from outside count.
    - kind: object_creation_expression
      all:
        - has: {field: type, regex: '(^|\.)(ObjectInputStream|XMLDecoder)$'}
        - any:
            - has: {field: arguments, regex: 'getInputStream\(|openStream\(|[dD]ecode'}
            - inside:
                stopBy: {kind: method_declaration}
                kind: method_declaration
                has: {field: parameters, regex: 'ServletRequest|@RequestBody|MultipartFile|Socket '}
        - not: {has: {kind: class_body}}
        - not: {inside: {stopBy: end, kind: method_declaration, regex: InputFilter}}
    - kind: method_invocation
      any:
        - has: {field: name, regex: ^enableDefaultTyping$}
        - all:
            - has: {field: name, regex: ^activateDefaultTyping$}
            - has: {field: arguments, regex: LaissezFaire}
metadata:
  class: unsafe-deserialization
  tests: skip
  words: [ObjectInputStream, XMLDecoder, DefaultTyping]
  bad:
    - |
      class Carts {
        Object read(HttpServletRequest request) throws Exception {
          return new ObjectInputStream(request.getInputStream()).readObject();
        }
      }
    - |
      class Json {
        void setUp(ObjectMapper mapper) { mapper.enableDefaultTyping(); }
      }
  good:
    - |
      class Carts {
        Object copy(byte[] saved) throws Exception {
          return new ObjectInputStream(new ByteArrayInputStream(saved)).readObject();
        }
        Object read(Socket socket) throws Exception {
          ObjectInputStream in = new ObjectInputStream(socket.getInputStream());
          in.setObjectInputFilter(CARTS_ONLY);
          return in.readObject();
        }
      }
