//! An access check that is gone from code that is still there.

use squad_sdk::Hunk;
use squad_sdk::paths::{is_test, words};
use squad_sdk::reviewer::Finding;

use super::Context;
use crate::edit::Edit;
use crate::rules::REMOVED_AUTHORIZATION;
use crate::text::{has_any_word, has_word, identifiers, is_among, is_code};
use crate::{files, languages};

/// A longer removal takes more than a check with it.
const LONGEST_CHECK: usize = 6;
/// In lower case and without `_`.
const CHECKS: &str = "loginrequired loginrequiredmixin permissionrequired permissionrequiredmixin \
    staffmemberrequired userpassestest adminrequired authrequired jwtrequired rolesrequired \
    requireauth requiresauth requireauthentication requirelogin requireuser requireadmin \
    requirerole requirepermission requirepermissions requirescope ensureauthenticated ensureloggedin \
    ensureadmin isauthenticated isauthorized isadmin isadminuser isstaff issuperuser authenticateuser \
    authorize preauthorize postauthorize secured rolesallowed useguards checkauth checkpermission \
    checkpermissions checkaccess hasperm haspermission hasrole hasauthority isgranted \
    denyaccessunlessgranted authmiddleware";
const REFUSALS: [&str; 9] =
    ["raise ", "throw ", "abort", "redirect", "401", "403", "orbidden", "nauthorized", "enied"];
/// Any new name with one of these may be the check in another form.
const RELATED_WORDS: &str = "auth authn authz authenticate authenticated authentication authorize \
    authorized authorise authorization unauthorized forbidden login permission permissions perm \
    role roles admin staff superuser guard guards policy access secured granted acl protected";

pub(super) fn find(context: &Context) -> Vec<Finding> {
    let edit = context.edit;
    if is_test(&edit.file.path) || edit.new.all.is_empty() {
        return Vec::new();
    }
    let mut removed = edit
        .file
        .hunks
        .iter()
        .filter_map(|hunk| Some((hunk, removed_check(edit, hunk)?)))
        .peekable();
    if removed.peek().is_none()
        || adds_a_check(edit)
        || context.others().is_none_or(|others| others.iter().any(adds_a_check))
    {
        return Vec::new();
    }
    let ending = edit.file.path.rsplit('.').next().unwrap_or_default();
    // A narrowed review hides the file that it moved to.
    let has_moved = |name: &str| {
        files::search(name, &[ending])
            .iter()
            .take(100)
            .any(|path| *path != edit.file.path && files::differs(path))
    };
    let confirmed =
        removed.take(10).filter(|(_, (line, name))| context.was_code(*line) && !has_moved(name));
    let finding = |(hunk, (_, name)): (&Hunk, (u32, &str))| {
        let guarded = edit.new.line(hunk.new_start).trim();
        let subject = format!("{name} {guarded}");
        REMOVED_AUTHORIZATION.about(
            &subject,
            edit.span(hunk.new_start),
            &format!("The check `{name}` is gone."),
        )
    };
    confirmed.map(finding).collect()
}

fn is_check(name: &str) -> bool {
    name.len() > 6 && is_among(&name.replace('_', "").to_ascii_lowercase(), CHECKS)
}

fn adds_a_check(edit: &Edit) -> bool {
    let is_related = |line: &str| {
        words(line).iter().any(|word| is_among(word, RELATED_WORDS))
            || identifiers(line).any(is_check)
    };
    let gains = |hunk: &Hunk| {
        let removed: std::collections::BTreeSet<_> = identifiers(edit.removed(hunk)).collect();
        let lines = edit.added(hunk).lines().filter(|line| is_code(line));
        lines
            .flat_map(identifiers)
            .any(|name| (is_check(name) || !removed.contains(name)) && is_related(name))
    };
    !is_test(&edit.file.path) && edit.file.hunks.iter().any(gains)
}

/// The old line and the name of a check that a hunk removes, leaving what it guarded.
fn removed_check<'a>(edit: &'a Edit, hunk: &Hunk) -> Option<(u32, &'a str)> {
    let (removed, added) = (edit.removed(hunk), edit.added(hunk));
    if hunk.old_count as usize > LONGEST_CHECK {
        return None;
    }
    let mut lines = (hunk.old_start..).zip(removed.lines()).filter(|(_, line)| is_code(line));
    let (number, line, name) = lines.find_map(|(number, line)| {
        Some((number, line, identifiers(line).find(|name| is_check(name))?))
    })?;
    let code = line.trim();
    let is_middleware = code.contains(".use(") || code.contains(".Use(");
    let is_import = has_any_word(code, "import from use using") || code.contains("require(");
    if is_import && !is_middleware || has_any_word(code, "def fn func") {
        return None;
    }
    let is_trimmed =
        added.lines().any(is_code) && identifiers(added).all(|kept| has_word(removed, kept));
    let is_decorator =
        code.starts_with(['@', '[']) || code.starts_with("#[") || code.starts_with("before_action");
    let refuses =
        has_any_word(code, "if unless") && REFUSALS.iter().any(|sign| removed.contains(sign));
    let callee =
        code.trim_start_matches("await ").split(['(', ' ', '!']).next().unwrap_or_default();
    let is_call = callee.ends_with(name)
        && !code.contains(" = ")
        && !code.ends_with([',', '{'])
        && code.len() > callee.len()
        && !name.starts_with("is")
        && !name.starts_with("has");
    let is_listed = is_trimmed
        && (code.contains("'/")
            || code.contains("\"/")
            || code.starts_with("class ")
            || code.contains("permission_classes"));
    let may_define = |line: &str| {
        languages::of(&edit.file.path).is_some_and(|language| (language.may_define)(line))
            || line.trim_start().starts_with("def ")
    };
    let loses_definition = removed.lines().any(|other| {
        other != line && !other.trim_start().starts_with(['@', '[']) && may_define(other)
    });
    (is_listed || (is_decorator || refuses || is_call || is_middleware) && !loses_definition)
        .then_some((number, name))
}
