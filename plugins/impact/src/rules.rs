//! The checks, as `squad-host rules` describes them. An example is a diff.

use squad_sdk::reviewer::{Finding, Rule, Severity};
use squad_sdk::{Position, Span};

pub struct Check {
    id: &'static str,
    class: &'static str,
    severity: Severity,
    title: &'static str,
    explanation: &'static str,
    bad: &'static str,
    good: &'static str,
}

pub const ALL: [&Check; 8] = [
    &REMOVED_DEFINITION,
    &CHANGED_SIGNATURE,
    &REMOVED_AUTHORIZATION,
    &REMOVED_TEST,
    &REMOVED_ASSERTION,
    &SKIPPED_TEST,
    &STALE_LOCKFILE,
    &EDITED_MIGRATION,
];

pub const REMOVED_DEFINITION: Check = Check {
    id: "removed-definition",
    class: "breaking-change",
    severity: Severity::MustFix,
    title: "A definition is gone, but is still used",
    explanation: "A function, method, type or export was removed, renamed or moved, and code that \
        the change left alone still refers to it. That code no longer compiles, or fails when it \
        runs. Update it, or keep the old name as an alias or a re-export.",
    bad: "# cart.py has `from price import net_price`\n-def net_price(x):\n+def final_price(x):\n",
    good: "-def net_price(x):\n-    return x\n+from money import net_price\n",
};

pub const CHANGED_SIGNATURE: Check = Check {
    id: "changed-signature",
    class: "breaking-change",
    severity: Severity::MustFix,
    title: "A function no longer takes the arguments that it is called with",
    explanation: "A call that fitted the old parameters passes too few or too many arguments for \
        the new ones, or a keyword that is gone. Update the call, or give the new parameter a \
        default.",
    bad: "# cart.py calls `net_price(x)`\n-def net_price(x):\n+def net_price(x, tax):\n",
    good: "-def net_price(x):\n+def net_price(x, tax=0):\n",
};

pub const REMOVED_AUTHORIZATION: Check = Check {
    id: "removed-authorization",
    class: "authorization",
    severity: Severity::Recommended,
    title: "An access check was removed",
    explanation: "The code that it guarded is still there, and the change adds no other check. \
        Unless that code is meant to be open to everyone, put the check back.",
    bad: "-@login_required\n def invoices(request):\n",
    good: "-@login_required\n+@permission_required(\"billing.view\")\n def invoices(request):\n",
};

pub const REMOVED_TEST: Check = Check {
    id: "removed-test",
    class: "weak-test",
    severity: Severity::Recommended,
    title: "A test was removed, but not the code that it tests",
    explanation: "The change adds no test in its place, so what it checked can now break \
        unnoticed. If it failed, fix the code or the expectation instead.",
    bad: "-def test_refund():\n-    assert refund(5) == -5\n",
    good: "-def test_refund():\n+def test_refund_is_negative():\n     assert refund(5) == -5\n",
};

pub const REMOVED_ASSERTION: Check = Check {
    id: "removed-assertion",
    class: "weak-test",
    severity: Severity::Recommended,
    title: "A test lost an assertion",
    explanation: "The test still runs and passes, but checks less than it did, and the change \
        adds no assertion in its place.",
    bad: " def test_refund():\n     amount = refund(5)\n-    assert amount == -5\n",
    good: " def test_refund():\n-    assert refund(5) == -5\n+    assert refund(5) == Money(-5)\n",
};

pub const SKIPPED_TEST: Check = Check {
    id: "skipped-test",
    class: "weak-test",
    severity: Severity::Recommended,
    title: "A test that used to run is now skipped",
    explanation: "A test that is skipped everywhere checks nothing, and is soon forgotten. Fix \
        it, or skip it only where it cannot work.",
    bad: "+@pytest.mark.skip\n def test_refund():\n",
    good: "+@pytest.mark.skipif(sys.platform == \"win32\", reason=\"needs fork\")\n def test_refund():\n",
};

pub const STALE_LOCKFILE: Check = Check {
    id: "stale-lockfile",
    class: "stale-lockfile",
    severity: Severity::Recommended,
    title: "Dependencies changed, but their lockfile did not",
    explanation: "A locked install, as in CI, then fails or gets other versions than the manifest \
        asks for. Run the package manager, and commit the lockfile with the manifest.",
    bad: "# package.json, with package-lock.json unchanged\n+    \"left-pad\": \"^1.3.0\",\n",
    good: "# package.json\n+    \"lint\": \"eslint .\",\n",
};

pub const EDITED_MIGRATION: Check = Check {
    id: "edited-migration",
    class: "unsafe-migration",
    severity: Severity::Recommended,
    title: "An existing migration was edited",
    explanation: "A database that has already run it never gets the edit, so its schema drifts \
        from that of a new one, and tools that keep checksums refuse to go on. Unless it has run \
        nowhere yet, add a new migration instead.",
    bad: "# migrations/0001_users.sql\n-CREATE TABLE users (id int);\n+CREATE TABLE users (id int, name text);\n",
    good: "# migrations/0002_names.sql, a new file\n+ALTER TABLE users ADD COLUMN name text;\n",
};

/// So that a file that could not be compared with its old version is not taken for clean.
pub fn not_reviewed(title: &str) -> Finding {
    let start = Position { line: 1, column: 0 };
    let span = Span { start, end: start };
    Finding {
        detail: "No search was made for code that still uses what the change removed from it."
            .into(),
        caused_by_change: true,
        subject: Some("callers that were not sought".into()),
        ..Finding::new("not-reviewed", "not-reviewed", Severity::Nit, span, title)
    }
}

impl Check {
    /// Every finding here is about what the change did, wherever it is shown.
    pub fn finding(&self, span: Span, title: &str, detail: String) -> Finding {
        Finding {
            detail,
            caused_by_change: true,
            ..Finding::new(self.id, self.class, self.severity, span, title)
        }
    }

    /// With the check's own title, and its explanation after `facts`.
    pub fn about(&self, subject: &str, span: Span, facts: &str) -> Finding {
        let finding = self.finding(span, self.title, format!("{facts} {}", self.explanation));
        Finding { subject: Some(subject.to_owned()), ..finding }
    }

    pub fn describe(&self) -> Rule {
        Rule {
            id: self.id.to_owned(),
            class: self.class.to_owned(),
            severity: self.severity,
            language: String::new(),
            title: self.title.to_owned(),
            explanation: self.explanation.to_owned(),
            bad: self.bad.to_owned(),
            good: self.good.to_owned(),
            has_fix: false,
            skips_tests: self.id == REMOVED_AUTHORIZATION.id,
        }
    }
}
