id: rust-dangling-cstring-pointer
language: rust
severity: error
message: The pointer outlives the `CString` it points into
note: >-
  The temporary `CString` is freed at the end of this statement, so any use of the pointer reads
  freed memory. Bind the `CString` to a variable that lives as long as the pointer is used, and
  call `as_ptr` on that.
utils:
  new:
    kind: call_expression
    has: {field: function, regex: '(^|::)CString::new$'}
rule:
  kind: call_expression
  all:
    - has:
        field: function
        kind: field_expression
        all:
          - has: {field: field, regex: ^as_ptr$}
          - has:
              field: value
              any:
                - {kind: try_expression, has: {matches: new}}
                - kind: call_expression
                  has:
                    field: function
                    all:
                      - has: {field: field, regex: ^(unwrap|expect|unwrap_or_default)$}
                      - has: {field: value, matches: new}
    - inside:
        stopBy: {not: {kind: type_cast_expression}}
        any: [{kind: let_declaration}, {kind: assignment_expression}]
metadata:
  class: memory-safety
  words: ['CString::new']
  bad:
    - |
      fn open(path: &str) {
          let name = CString::new(path).unwrap().as_ptr();
          unsafe { libc::open(name, 0) };
      }
    - |
      fn open(path: &str) -> Result<i32> {
          let name = std::ffi::CString::new(path)?.as_ptr() as *const u8;
          Ok(unsafe { sys_open(name) })
      }
  good:
    - |
      fn open(path: &str) {
          let owned = CString::new(path).unwrap();
          let name = owned.as_ptr();
          let fd = unsafe { libc::open(CString::new(path).unwrap().as_ptr(), 0) };
      }
