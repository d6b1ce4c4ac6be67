use squad_chunker::plan;
use squad_sdk::chunker::{ChunkPlan, Strategy};

const MANIFESTS: [(&str, &str); 6] = [
    (
        "pnpm-workspace.yaml",
        "catalog: {packages: [x]}\npackages:\n  - 'apps/*' # all\n  - \"!**/test/**\"\n",
    ),
    ("package.json", "{\n  // c\n  \"workspaces\": {\"packages\": [\"./apps/[ab]*/\",]}\n}\n"),
    ("lerna.json", "{\"packages\": [\"apps/**\"]}"),
    ("rush.json", "{\"projects\": [{\"projectFolder\": \"apps\\\\a\"}]}"),
    ("Cargo.toml", "[workspace]\nmembers = [\n  \"apps/*\",\n]\nexclude = ['apps/b']\n"),
    ("go.work", "go 1.22\nuse (\n\t./apps/a // one\n\t\"./apps/b\"\n)\nuse ./c\n"),
];

fn paths() -> Vec<String> {
    let folders = ["apps/a", "apps/b", "c", "x"].into_iter().cycle();
    let mut paths: Vec<_> = folders.zip(0..32).map(|(it, n)| format!("{it}/{n}.js")).collect();
    paths.sort();
    paths
}

fn planned(name: &str, text: &str) -> ChunkPlan {
    let is_marker = |path: &str| path.contains('/');
    plan(&paths(), &|path| (path == name || is_marker(path)).then(|| text.to_owned()))
}

#[test]
fn whatever_a_manifest_holds_each_file_is_in_one_chunk() {
    for (name, sample) in MANIFESTS {
        assert_eq!(planned(name, sample).split.unwrap().strategy, Strategy::Monorepo, "{name}");
        assert_eq!(planned(name, sample), planned(name, &sample.replace('\n', "\r\n")));
    }
    mangle::check(250, &MANIFESTS.map(|(_, sample)| sample), |text| {
        for (name, _) in MANIFESTS {
            let chunks = planned(name, text).split.unwrap().chunks;
            let mut files: Vec<String> = chunks.into_iter().flat_map(|it| it.files).collect();
            files.sort();
            assert_eq!(files, paths());
        }
    });
}

#[test]
fn yaml_that_nests_deeply_or_multiplies_by_aliases_is_not_built() {
    let level = |n: usize| format!("a{}: &a{} [*a{n}, *a{n}, *a{n}, *a{n}]\n", n + 1, n + 1);
    let aliases = format!("a0: &a0 x\n{}", (0..40).map(level).collect::<String>());
    for other in [aliases, format!("deep:\n{}x\n", "- ".repeat(50_000))] {
        let text = format!("{other}packages: [apps/*]\n");
        let found = mangle::quickly(|| planned("pnpm-workspace.yaml", &text));
        assert_eq!(found, planned("pnpm-workspace.yaml", "packages: [apps/*]"));
    }
}
