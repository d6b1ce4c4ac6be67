use proptest::prelude::*;
use squad_sdk::chunker::{ChunkPlan, Strategy as Grouping};

fn plan(paths: &[String], manifests: &[(&str, &str)]) -> ChunkPlan {
    let read = |path: &str| {
        manifests.iter().find(|(name, _)| *name == path).map(|(_, text)| (*text).to_owned())
    };
    squad_chunker::plan(paths, &read)
}

fn files(folders: &[(&str, usize)]) -> Vec<String> {
    folders
        .iter()
        .flat_map(|(folder, count)| (0..*count).map(move |file| format!("{folder}{file}.ts")))
        .collect()
}

/// `LABEL FILES` of each chunk.
fn chunks(folders: &[(&str, usize)], manifests: &[(&str, &str)]) -> Vec<String> {
    let split = plan(&files(folders), manifests).split.unwrap();
    split.chunks.iter().map(|chunk| format!("{} {}", chunk.label, chunk.files.len())).collect()
}

#[test]
fn a_notice_above_20_files_and_chunks_above_30() {
    for (count, has_notice, is_split) in
        [(20, false, false), (21, true, false), (30, true, false), (31, true, true)]
    {
        let plan = plan(&files(&[("src/", count)]), &[]);
        assert_eq!(
            (plan.notice.is_some(), plan.split.is_some()),
            (has_notice, is_split),
            "{count}"
        );
    }
}

#[test]
fn each_kind_of_workspace_names_its_packages() {
    let folders = [("packages/api/src/", 15), ("packages/web/", 15), ("tools/", 2), ("", 1)];
    for manifest in [
        ("pnpm-workspace.yaml", "# all\npackages:\n  - 'packages/**'\n"),
        ("package.json", r#"{"workspaces": ["./packages/*/"]}"#),
        ("package.json", r#"{"workspaces": {"packages": ["packages/*"]}}"#),
        ("lerna.json", "{}"),
        ("turbo.json", "{}"),
        ("nx.json", "{}"),
        (
            "rush.json",
            r#"{/* c */ "projects": [{"projectFolder": "packages/api"}, {"projectFolder": "packages/web"},]}"#,
        ),
        (
            "Cargo.toml",
            "[workspace]\nmembers = [\n  \"packages/*\", \"tools\",\n]\nexclude = [\"tools\"]\n",
        ),
        (
            "go.work",
            "go 1.24\nuse ./packages/api // c\nuse (\n\t.\n\t./packages/web\n)\nreplace a => ./tools\n",
        ),
    ] {
        let manifests =
            [manifest, ("packages/api/package.json", "{}"), ("packages/web/package.json", "{}")];
        assert_eq!(
            chunks(&folders, &manifests),
            ["path-root 1", "path-tools 2", "workspace-api 15", "workspace-web 15"],
            "{manifest:?}"
        );
    }
}

#[test]
fn without_a_readable_workspace_the_first_segment_groups() {
    let paths = files(&[("packages/api/", 20), ("lib/", 20)]);
    for (text, is_named) in [("{}", false), ("{\"workspaces\": [", true)] {
        let plan = plan(&paths, &[("package.json", text)]);
        assert_eq!(plan.split.unwrap().strategy, Grouping::PathSegment);
        assert_eq!(plan.notice.unwrap().contains("package.json"), is_named);
    }
}

#[test]
fn a_label_is_longer_only_to_tell_two_apart() {
    let manifest = ("package.json", r#"{"workspaces": ["apps/*", "libs/*"]}"#);
    let labels = chunks(&[("apps/ui/", 11), ("libs/ui/", 11), ("libs/db/", 11)], &[manifest]);
    assert_eq!(labels, ["workspace-apps-ui 11", "workspace-db 11", "workspace-libs-ui 11"]);
}

#[test]
fn a_large_group_is_cut_between_folders_or_evenly() {
    assert_eq!(
        chunks(&[("src/a/", 25), ("src/b/", 10), ("src/c/", 10)], &[]),
        ["path-src-1 25", "path-src-2 20"]
    );
    assert_eq!(chunks(&[("src/", 70)], &[]), ["path-src-1 24", "path-src-2 24", "path-src-3 22"]);
}

fn any_paths() -> impl Strategy<Value = Vec<String>> {
    let path = prop_oneof!["([a-l]/){0,3}[a-z]{3}", "(root|src|src-1)/[a-z]{3}", "[a-i]/[a-z]{3}"];
    prop::collection::btree_set(path, 31..400).prop_map(Vec::from_iter)
}

proptest! {
    #![proptest_config(mangle::seeded(256))]

    #[test]
    fn chunks_partition_the_files_in_any_order(
        (paths, shuffled) in any_paths().prop_flat_map(|paths| (Just(paths.clone()), Just(paths).prop_shuffle())),
        members in prop_oneof![Just("[]"), Just(r#"["*/*"]"#), Just(r#"["a/*", "b"]"#)],
    ) {
        let manifest = format!(r#"{{"workspaces": {members}}}"#);
        let planned = plan(&paths, &[("package.json", &manifest)]);
        prop_assert_eq!(&planned, &plan(&shuffled, &[("package.json", &manifest)]));

        let chunks = planned.split.unwrap().chunks;
        let mut placed: Vec<String> = chunks.iter().flat_map(|chunk| chunk.files.clone()).collect();
        placed.sort();
        prop_assert_eq!(&placed, &paths);
        prop_assert!(chunks.len() <= 8);
        prop_assert!(chunks.iter().all(|chunk| !chunk.files.is_empty() && (chunk.files.len() <= 30 || paths.len() > 240)));
        let labels: std::collections::HashSet<_> = chunks.iter().map(|chunk| &chunk.label).collect();
        prop_assert_eq!(labels.len(), chunks.len());
    }
}
