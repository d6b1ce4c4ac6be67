use std::collections::HashMap;
use std::sync::LazyLock;

use ast_grep_language::SupportLang;

/// A language whose grammar is compiled in. ast-grep panics on the others that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Language {
    pub name: &'static str,
    pub(super) grammar: SupportLang,
}

/// The usual extension comes first.
const LANGUAGES: [(&str, SupportLang, &str); 13] = [
    ("bash", SupportLang::Bash, "sh bash"),
    ("c", SupportLang::C, "c"),
    // A header may be either language, and the C++ grammar reads both.
    ("cpp", SupportLang::Cpp, "cpp c++ cc cxx h hh hpp hxx"),
    ("csharp", SupportLang::CSharp, "cs"),
    ("go", SupportLang::Go, "go"),
    ("java", SupportLang::Java, "java"),
    ("javascript", SupportLang::JavaScript, "js cjs jsx mjs"),
    ("php", SupportLang::Php, "php"),
    ("python", SupportLang::Python, "py pyi pyw"),
    ("ruby", SupportLang::Ruby, "rb gemspec rake"),
    ("rust", SupportLang::Rust, "rs"),
    ("tsx", SupportLang::Tsx, "tsx"),
    ("typescript", SupportLang::TypeScript, "ts cts mts"),
];

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        static BY_EXTENSION: LazyLock<HashMap<&str, Language>> = LazyLock::new(|| {
            let of_one = |(name, grammar, extensions): (_, _, &'static str)| {
                extensions.split(' ').map(move |extension| (extension, Language { name, grammar }))
            };
            LANGUAGES.into_iter().flat_map(of_one).collect()
        });
        BY_EXTENSION.get(&*path.rsplit_once('.')?.1.to_ascii_lowercase()).copied()
    }

    /// An extension that files in the language of that name have.
    pub fn extension_of(name: &str) -> Option<&'static str> {
        LANGUAGES.into_iter().find(|(listed, ..)| *listed == name)?.2.split(' ').next()
    }

    pub(super) fn with_grammar(grammar: SupportLang) -> Option<Self> {
        let (name, ..) = LANGUAGES.into_iter().find(|(_, listed, _)| *listed == grammar)?;
        Some(Self { name, grammar })
    }

    pub(super) fn choices() -> String {
        format!("Use one of: {}", LANGUAGES.map(|(name, ..)| name).join(", "))
    }
}
