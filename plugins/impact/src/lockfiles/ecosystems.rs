//! Where each package manager lists dependencies, and when it would rewrite its lockfile.

use super::{Dependencies, Difference, Project};
use crate::text::{is_among, without_spaces};
use crate::{cargo, json, toml};

pub(super) struct Ecosystem {
    pub manifest: &'static str,
    pub lockfiles: &'static [&'static str],
    pub dependencies: fn(manifest: &str) -> Dependencies,
    /// Whether a lockfile in a folder above covers this manifest.
    pub is_member: fn(&Project) -> bool,
    pub is_stale: fn(&Project, &Difference) -> bool,
}

pub(super) static ALL: [Ecosystem; 7] = [
    Ecosystem {
        manifest: "package.json",
        lockfiles: &[
            "pnpm-lock.yaml",
            "package-lock.json",
            "npm-shrinkwrap.json",
            "yarn.lock",
            "bun.lock",
        ],
        dependencies: |text| in_json(text, "dependencies devDependencies optionalDependencies"),
        is_member: |project| {
            [("\"", "\": {"), ("  ", ":\n"), ("@workspace:", "\"")].iter().any(|(before, after)| {
                project.lockfile.contains(&format!("{before}{}{after}", project.folder))
            })
        },
        is_stale: is_stale_for_npm,
    },
    Ecosystem {
        manifest: "Cargo.toml",
        lockfiles: &["Cargo.lock"],
        dependencies: in_cargo,
        is_member: |project| own_crate(project).is_some(),
        is_stale: is_stale_for_cargo,
    },
    Ecosystem {
        manifest: "pyproject.toml",
        lockfiles: &["uv.lock", "poetry.lock", "pdm.lock"],
        dependencies: in_python,
        is_member: |project| project.lockfile.contains(&format!("= \"{}\" }}", project.folder)),
        is_stale: is_stale_for_python,
    },
    Ecosystem {
        manifest: "Pipfile",
        lockfiles: &["Pipfile.lock"],
        dependencies: in_python,
        is_member: |_| false,
        is_stale: is_stale_for_python,
    },
    Ecosystem {
        manifest: "go.mod",
        lockfiles: &["go.sum"],
        dependencies: in_go,
        is_member: |_| false,
        // Surplus sums do no harm, and a replaced module has those of its replacement.
        is_stale: |project, Difference { name, new, .. }| {
            let is_replaced =
                project.manifest.lines().any(|line| line.contains("=>") && line.contains(name));
            !is_replaced
                && new
                    .is_some_and(|version| !project.lockfile.contains(&format!("{name} {version}")))
        },
    },
    Ecosystem {
        manifest: "Gemfile",
        lockfiles: &["Gemfile.lock"],
        dependencies: in_gemfile,
        is_member: |_| false,
        is_stale: is_stale_for_bundler,
    },
    Ecosystem {
        manifest: "composer.json",
        lockfiles: &["composer.lock"],
        dependencies: |text| in_json(text, "require require-dev"),
        is_member: |_| false,
        // It keeps a hash of all that is required.
        is_stale: |project, Difference { name, old, .. }| {
            old.is_some() || !project.lockfile.contains(&format!("\"name\": \"{name}\""))
        },
    },
];

fn in_json(text: &str, tables: &str) -> Dependencies {
    let dependency = |(keys, version): (Vec<&str>, &str)| match keys[..] {
        [table, name] if is_among(table, tables) => Some((name.to_owned(), version.to_owned())),
        _ => None,
    };
    json::strings(text).into_iter().filter_map(dependency).collect()
}

/// Every format has what is asked for on the line of the name, or on the next.
fn is_stale_for_npm(project: &Project, difference: &Difference) -> bool {
    let Difference { name, old, new } = *difference;
    let records = |wanted: &str| {
        let version = wanted.trim_start_matches(['^', '~']);
        project.lockfile.match_indices(name).any(|(at, _)| {
            let (before, after) = (&project.lockfile[..at], &project.lockfile[at + name.len()..]);
            let is_whole = before.ends_with(['"', '\'', ' ', '\n'])
                && after.starts_with(['"', '\'', ':', '@']);
            let is_first_npm_format = after.starts_with("\": {");
            let mut lines = after.lines().take(
                if is_first_npm_format || after.trim_start_matches('\'').starts_with(":\n") {
                    2
                } else {
                    1
                },
            );
            is_whole
                && lines
                    .any(|line| line.contains(if is_first_npm_format { version } else { wanted }))
        })
    };
    // An override replaces what is asked for, and a peer stays installed.
    if project.manifest.matches(&format!("\"{name}\":")).count() > usize::from(new.is_some()) {
        return false;
    }
    match (old, new) {
        (_, Some(wanted)) => !records(wanted) && (old.is_none_or(records)),
        // Yarn 1 lists no projects, so another package may need the same entry.
        (Some(wanted), None) => records(wanted) && !project.lockfile.contains("yarn lockfile v1"),
        (None, None) => false,
    }
}

fn in_cargo(text: &str) -> Dependencies {
    let mut found = Dependencies::new();
    let mut renames = Vec::new();
    let entries = toml::entries(text);
    for dependency in cargo::dependencies(&entries) {
        // What a workspace offers is only locked once a member asks for it.
        let mark = if dependency.is_shared { WORKSPACE } else { "" };
        let version = found.entry(dependency.name.to_owned()).or_insert(mark.to_owned());
        *version += dependency.string("version").filter(|_| version == mark).unwrap_or_default();
        renames.extend(dependency.string("package").map(|package| (dependency.name, package)));
    }
    for (name, package) in renames {
        if let Some(version) = found.remove(name) {
            found.entry(package.to_owned()).or_insert(version);
        }
    }
    found
}

const WORKSPACE: &str = "workspace ";

fn locked_crates<'a>(lockfile: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    let start = format!("\nname = \"{name}\"\n");
    lockfile.split("[[package]]").filter(move |package| package.starts_with(&start))
}

fn own_crate<'a>(project: &Project<'a>) -> Option<&'a str> {
    let entries = toml::entries(project.manifest);
    locked_crates(project.lockfile, toml::string(&entries, "package", "name")?)
        .find(|package| !package.contains("\nsource = "))
}

fn is_stale_for_cargo(project: &Project, Difference { name, old, new }: &Difference) -> bool {
    let is_shared = [old, new].into_iter().flatten().any(|version| version.starts_with(WORKSPACE));
    let is_listed = own_crate(project)
        .map(|own| own.contains(&format!(" \"{name}\"")) || own.contains(&format!(" \"{name} ")));
    if !is_shared && is_listed.is_some_and(|is_listed| is_listed != new.is_some()) {
        return true;
    }
    let Some(wanted) = new.filter(|_| old.is_some() || !is_shared) else { return false };
    let versions =
        locked_crates(project.lockfile, name).filter_map(|package| toml::strings(package).nth(1));
    let fits: Option<Vec<_>> =
        versions.map(|locked| satisfies(locked, wanted.trim_start_matches(WORKSPACE))).collect();
    fits.is_some_and(|fits| !fits.is_empty() && !fits.contains(&true))
}

/// By Cargo's default rule. Nothing for any other kind of requirement.
fn satisfies(locked: &str, wanted: &str) -> Option<bool> {
    let numbers = |version: &str| {
        version
            .split('+')
            .next()?
            .split('.')
            .map(|part| part.parse::<u64>().ok())
            .collect::<Option<Vec<_>>>()
    };
    let (locked, wanted) = (numbers(locked)?, numbers(wanted.trim_start_matches('^'))?);
    let fixed =
        wanted.iter().position(|&number| number > 0).map_or(wanted.len(), |first| first + 1);
    Some(locked.starts_with(&wanted[..fixed]) && locked >= wanted)
}

fn in_python(text: &str) -> Dependencies {
    let mut found = Dependencies::new();
    let mut add = |name: &str, wanted: &str| {
        let wanted = without_spaces(wanted).replace("\\\"", "'").replace('\'', "\"");
        let versions = found.entry(name.to_ascii_lowercase().replace(['_', '.'], "-")).or_default();
        // Groups come in any order, and may ask for the same package.
        let mut all: Vec<_> = versions
            .split(' ')
            .chain([wanted.as_str()])
            .filter(|one| !one.is_empty())
            .take(20)
            .collect();
        all.sort_unstable();
        all.dedup();
        *versions = all.join(" ");
    };
    for toml::Entry { table, key, value } in toml::entries(text) {
        let is_poetry = table.starts_with("tool.poetry") && table.ends_with("dependencies");
        if is_poetry || is_among(table, "packages dev-packages") {
            add(key, &value);
        } else if (table, key) == ("project", "dependencies")
            || is_among(table, "project.optional-dependencies dependency-groups")
        {
            let includes_group = value.contains("include-group");
            for requirement in toml::strings(&value).filter(|_| !includes_group) {
                let end = requirement.find(|c: char| !c.is_alphanumeric() && !"-_.".contains(c));
                let (name, wanted) = requirement.split_at(end.unwrap_or(requirement.len()));
                add(name, wanted);
            }
        }
    }
    found
}

/// uv records each requirement, and the others keep a hash of them all.
fn is_stale_for_python(project: &Project, Difference { name, old, new }: &Difference) -> bool {
    let entry = format!("{{ name = \"{name}\"");
    let is_locked = project
        .lockfile
        .to_ascii_lowercase()
        .replace(['_', '.'], "-")
        .contains(&format!("\"{name}\""));
    match (old, new) {
        (None, _) => !is_locked,
        (_, None) => is_locked,
        (_, Some(wanted)) => !project.lockfile.lines().any(|line| {
            line.contains(&entry) && line.contains(&format!("specifier = \"{wanted}\""))
        }),
    }
}

fn in_go(text: &str) -> Dependencies {
    let mut is_required = false;
    let dependency = |line: &str| {
        let words: Vec<_> = line.split("//").next()?.split_whitespace().collect();
        match words[..] {
            [directive, "("] => is_required = directive == "require",
            ["require", name, version] => return Some((name.to_owned(), version.to_owned())),
            [")"] => is_required = false,
            [name, version] if is_required => return Some((name.to_owned(), version.to_owned())),
            _ => {}
        }
        None
    };
    text.lines().filter_map(dependency).collect()
}

fn in_gemfile(text: &str) -> Dependencies {
    let dependency = |line: &str| {
        let arguments = line.trim_start().strip_prefix("gem ")?.split('#').next()?;
        let mut strings = toml::strings(arguments);
        let name = strings
            .next()
            .filter(|_| !arguments.contains(" if ") && !arguments.contains(" unless "))?;
        let version = strings.next().filter(|version| {
            version.starts_with(|first: char| first.is_ascii_digit() || "~<>=".contains(first))
        });
        Some((name.to_owned(), without_spaces(version.unwrap_or_default())))
    };
    // A Gemfile is a program, and what a branch asks for depends on where it runs.
    let branches = text.lines().any(|line| {
        ["if ", "unless ", "case "].iter().any(|start| line.trim_start().starts_with(start))
    });
    text.lines()
        .filter(|line| !branches || line.starts_with("gem "))
        .filter_map(dependency)
        .collect()
}

fn is_stale_for_bundler(project: &Project, Difference { name, new, .. }: &Difference) -> bool {
    let listed = project
        .lockfile
        .lines()
        .skip_while(|line| *line != "DEPENDENCIES")
        .take_while(|line| !line.is_empty());
    let entry = listed.map(str::trim).find(|line| line.split([' ', '!']).next() == Some(name));
    match (entry, new) {
        (Some(entry), Some(wanted)) => !without_spaces(entry).contains(wanted),
        (Some(_), None) => {
            !project.manifest.contains("gemspec")
                && !project.manifest.contains(&format!("{name}\""))
                && !project.manifest.contains(&format!("{name}'"))
        }
        (None, wanted) => wanted.is_some(),
    }
}
