id: migration-rename
severity: warning
message: A rename breaks the code that is still running
note: >-
  Until every server has the new release, its queries name a table or column that is gone. Add the
  new name beside the old one, and drop the old one in a later release.
metadata:
  class: unsafe-migration
  tests: skip
  bad:
    - |
      ALTER TABLE users RENAME COLUMN name TO full_name;
    - |
      ALTER TABLE users RENAME TO accounts;
  good:
    - |
      ALTER TABLE users ADD COLUMN full_name text;
      UPDATE users SET full_name = name;
    - |
      ALTER TABLE users RENAME CONSTRAINT users_pk TO users_pkey;
      ALTER INDEX by_name RENAME TO users_name;
    - |
      ALTER TABLE users ADD COLUMN wide_id bigint;
      UPDATE users SET wide_id = id;
      ALTER TABLE users DROP COLUMN id;
      ALTER TABLE users RENAME COLUMN wide_id TO id;
