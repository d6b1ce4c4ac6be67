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
        let (_, extension) = path.rsplit_once('.')?;
        let (name, grammar, _) = LANGUAGES.into_iter().find(|(_, _, extensions)| {
            extensions.split(' ').any(|listed| listed.eq_ignore_ascii_case(extension))
        })?;
        Some(Self { name, grammar })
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
