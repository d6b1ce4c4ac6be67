//! Finds the file of a module, and tells whether a move changed its dotted name.

use squad_sdk::paths::file_name;
use squad_sdk::reviewer::repo::{self, Side};

use crate::files;
use crate::languages::Known;
use crate::text::is_among;

const STANDARD_MODULES: &str = include_str!("standard_modules.txt");

fn is_package(folder: &str) -> bool {
    files::exists(&files::join(folder, "__init__.py"))
}

pub fn locate(from: &str, source: &str, known: &Known) -> Option<String> {
    let name = source.trim_start_matches('.');
    let relative = name.replace('.', "/");
    if let Some(levels) = (source.len() - name.len()).checked_sub(1) {
        return module_at(&files::join(files::ancestors(from).nth(levels)?, &relative), known);
    }
    let own_roots =
        files::ancestors(from).filter(|folder| folder.is_empty() || !is_package(folder));
    let own_roots = own_roots.flat_map(|folder| [folder.to_owned(), files::join(folder, "src")]);
    // A package can be installed, and then be imported from anywhere.
    let package = files::ancestors(known.0).take_while(|folder| is_package(folder)).last();
    let roots: Vec<_> =
        own_roots.chain(package.map(|package| files::folder(package).to_owned())).collect();
    let top = name.split('.').next().unwrap_or(name);
    let has_top =
        |root: &String| files_of(&files::join(root, top)).iter().any(|file| files::exists(file));
    if is_among(top, STANDARD_MODULES) && !roots.iter().any(has_top) {
        return None;
    }
    let stems: Vec<_> = roots.iter().map(|root| files::join(root, &relative)).collect();
    known
        .choose(stems.iter().flat_map(|stem| files_of(stem)))
        .or_else(|| stems.iter().find_map(|stem| module_at(stem, known)))
}

fn files_of(stem: &str) -> [String; 2] {
    [files::join(stem, "__init__.py"), format!("{stem}.py")]
}

/// A folder with no `__init__.py` is a package too, with an empty one.
fn module_at(stem: &str, known: &Known) -> Option<String> {
    let is_folder = || {
        files::below(stem, known.0).is_some() || !repo::paths(&format!("{stem}/"), ".py").is_empty()
    };
    known.choose(files_of(stem)).or_else(|| is_folder().then(|| files::join(stem, "__init__.py")))
}

pub fn submodule(module: &str, name: &str, known: &Known) -> Option<String> {
    module_at(&files::join(module.strip_suffix("__init__.py")?, name), known)
}

/// Whether a module became a package, or moved with its source root.
pub fn keeps_its_name(old: &str, new: Option<&str>) -> bool {
    let as_file = |path: &str| path.replace("/__init__.py", ".py");
    new.is_some_and(|new| as_file(new) == as_file(old)) || has_moved_with_root(old)
}

/// Goes by paths, since git pairs files that are alike at will, and not those that were rewritten.
fn has_moved_with_root(old: &str) -> bool {
    let folders = |path| files::ancestors(path).filter(|folder| !folder.is_empty());
    let was_package =
        |folder: &&str| repo::read(&files::join(folder, "__init__.py"), Side::Old).is_some();
    let (left, root) = match folders(old).filter(was_package).last() {
        Some(package) => (package, files::folder(package)),
        None => match folders(old).find(|folder| file_name(folder) == "src") {
            Some(root) => (root, root),
            None => return false,
        },
    };
    let name = files::below(root, old).unwrap_or(old);
    let is_new_home = |path: &String| {
        let root = path.strip_suffix(name).filter(|root| root.is_empty() || root.ends_with('/'));
        root.is_some_and(|root| {
            !files::ancestors(root).any(|folder| !folder.is_empty() && is_package(folder))
        }) && repo::read(path, Side::Old).is_none()
    };
    repo::paths(&format!("{left}/"), ".py").is_empty()
        && repo::paths("", name).iter().any(is_new_home)
}
