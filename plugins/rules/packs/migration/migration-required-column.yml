id: migration-required-column
severity: warning
message: A `NOT NULL` column without a default fails on a table that has rows
note: >-
  The existing rows have no value for it, so the migration passes on an empty test database and
  fails in production. Give it a `DEFAULT`, or add it as nullable and fill it first.
metadata:
  class: unsafe-migration
  tests: skip
  bad:
    - |
      ALTER TABLE users ADD COLUMN plan text NOT NULL;
    - |
      ALTER TABLE users
        ADD credit numeric(10, 2) NOT NULL,
        ADD plan text NOT NULL DEFAULT 'free';
  good:
    - |
      ALTER TABLE users ADD COLUMN plan text NOT NULL DEFAULT 'free';
    - |
      CREATE TABLE plans (id integer NOT NULL);
      ALTER TABLE plans ADD COLUMN name text NOT NULL;
    - |
      ALTER TABLE `users` ADD COLUMN `plan` text NOT NULL;
