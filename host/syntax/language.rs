use ast_grep_language::SupportLang;

/// A language whose grammar is compiled in. ast-grep panics on the others that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Language {
    pub name: &'static str,
    pub(super) grammar: SupportLang,
}

const LANGUAGES: [(&str, SupportLang, &str); 13] = [
    ("bash", SupportLang::Bash, "bash sh"),
    ("c", SupportLang::C, "c"),
    // A header may be either language, and the C++ grammar reads both.
    ("cpp", SupportLang::Cpp, "c++ cc cpp cxx h hh hpp hxx"),
    ("csharp", SupportLang::CSharp, "cs"),
    ("go", SupportLang::Go, "go"),
    ("java", SupportLang::Java, "java"),
    ("javascript", SupportLang::JavaScript, "cjs js jsx mjs"),
    ("php", SupportLang::Php, "php"),
    ("python", SupportLang::Python, "py pyi pyw"),
    ("ruby", SupportLang::Ruby, "gemspec rake rb"),
    ("rust", SupportLang::Rust, "rs"),
    ("tsx", SupportLang::Tsx, "tsx"),
    ("typescript", SupportLang::TypeScript, "cts mts ts"),
];

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        let (name, grammar, _) = LANGUAGES.into_iter().find(|(_, _, extensions)| {
            extensions.split(' ').any(|listed| listed.eq_ignore_ascii_case(extension))
        })?;
        Some(Self { name, grammar })
    }

    pub(super) fn with_grammar(grammar: SupportLang) -> Option<Self> {
        let (name, ..) = LANGUAGES.into_iter().find(|(_, listed, _)| *listed == grammar)?;
        Some(Self { name, grammar })
    }

    pub(super) fn choices() -> String {
        format!("Use one of: {}", LANGUAGES.map(|(name, ..)| name).join(", "))
    }
}
