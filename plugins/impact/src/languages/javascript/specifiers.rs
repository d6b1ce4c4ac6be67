//! Finds the file that an import names: by a relative path, a `tsconfig` alias or a package.

use squad_sdk::reviewer::repo;

use super::JAVASCRIPT;
use crate::languages::Known;
use crate::text::is_among;
use crate::{files, json};

pub fn locate(from: &str, source: &str, known: &Known) -> Option<String> {
    let stems = if source.starts_with('.') {
        vec![files::join(files::folder(from), source)]
    } else {
        aliased(from, source).or_else(|| in_package(from, source, known))?
    };
    let found = known.choose(stems.iter().flat_map(|stem| candidates(stem)))?;
    (files::exists(&found) || !stems.iter().any(|stem| has_stand_in(stem))).then_some(found)
}

/// Whether there is a file that a bundler may pick, such as `u.ios.ts` or `u.vue` for `./u`.
fn has_stand_in(stem: &str) -> bool {
    const PLATFORMS: &str = "android browser electron ios macos native node visionos web windows";
    let stands_in = |ending: &str| match ending.split_once('.') {
        Some((platform, extension)) => {
            is_among(platform, PLATFORMS) && is_among(extension, "js jsx ts tsx")
        }
        None => is_among(ending, "coffee mdx svelte vue"),
    };
    [format!("{stem}."), files::join(stem, "index.")]
        .iter()
        .any(|start| repo::paths(start, "").iter().any(|path| stands_in(&path[start.len()..])))
}

fn candidates(stem: &str) -> Vec<String> {
    let endings = || JAVASCRIPT.endings.iter().chain(&[".d.ts", ".json"]);
    // TypeScript imports a source by the name of what it compiles to.
    let compiled =
        [(".js", ".ts"), (".js", ".tsx"), (".jsx", ".tsx"), (".mjs", ".mts"), (".cjs", ".cts")];
    let sources = compiled
        .iter()
        .filter_map(|(output, input)| Some(format!("{}{input}", stem.strip_suffix(output)?)));
    let files = endings().map(|ending| format!("{stem}{ending}"));
    let indexes = endings().map(|ending| files::join(stem, &format!("index{ending}")));
    std::iter::once(stem.to_owned()).chain(sources).chain(files).chain(indexes).collect()
}

fn aliased(from: &str, source: &str) -> Option<Vec<String>> {
    let (folder, text) =
        files::nearest(from, "tsconfig.json").or_else(|| files::nearest(from, "jsconfig.json"))?;
    let base = json::string(&text, &["compilerOptions", "baseUrl"]);
    let root = files::join(folder, base.unwrap_or_default());
    let expand = |(keys, target): (Vec<&str>, &str)| {
        let ["compilerOptions", "paths", pattern] = keys[..] else { return None };
        let rest = match pattern.strip_suffix('*') {
            Some(prefix) => source.strip_prefix(prefix)?,
            None => (pattern == source).then_some("")?,
        };
        Some(files::join(&root, &target.replace('*', rest)))
    };
    let mut stems: Vec<_> = json::strings(&text).into_iter().filter_map(expand).collect();
    // A bare word is far likelier to be a package than a file under `baseUrl`.
    let is_under_base = base.is_some() && source.contains('/') && !source.starts_with('@');
    stems.extend(is_under_base.then(|| files::join(&root, source)));
    (!stems.is_empty()).then_some(stems)
}

/// The package that holds the changed file, unless the importer asks for a published version.
fn in_package(from: &str, source: &str, known: &Known) -> Option<Vec<String>> {
    let (folder, manifest) = files::nearest(known.0, "package.json")?;
    let name = json::string(&manifest, &["name"])?;
    let rest = files::below(name, source)?;
    let (own_folder, own_manifest) = files::nearest(from, "package.json")?;
    let version = json::string(&manifest, &["version"]);
    let is_local = |(keys, wanted): &(Vec<&str>, &str)| {
        keys.last() == Some(&name)
            && (["workspace:", "file:", "link:", "*"].iter().any(|start| wanted.starts_with(start))
                || Some(wanted.trim_start_matches(['^', '~'])) == version)
    };
    let is_linked = own_folder == folder || json::strings(&own_manifest).iter().any(is_local);
    is_linked
        .then(|| vec![files::join(&files::join(folder, "src"), rest), files::join(folder, rest)])
}
