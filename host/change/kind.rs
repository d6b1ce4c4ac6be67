use super::words::Words;

/// What a file's name says that it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Code,
    Config,
    Data,
    Prose,
    /// Images, archives, and names that are not listed here.
    Other,
}

static CODE: Words = Words::new(
    "asm astro awk bash bat bats c c++ cc cgi cjs clj cljs cmd cpp cr cs cshtml cts cu \
    cxx dart ejs el elm erb erl ex exs f90 fish fs go gql graphql groovy h haml hbs hcl hh hpp hs htm \
    html hxx j2 java jinja jl js jsp jsx ksh kt kts liquid lisp lua m mjs ml mm mts nim nix php phtml \
    pl pm prisma proto ps1 psm1 py pyi pyw pyx r rake razor rb rego rs scala sh slim sol sql svelte \
    swift tf tmpl ts tsx twig v vb vbs vim vue wit zig zsh",
);
static CONFIG: Words = Words::new(
    "bazel bzl cfg cmake cnf conf config csproj dockerfile env gemspec gradle ini \
    mk properties props sbt service tfvars toml xml yaml yml",
);
static CONFIG_NAMES: Words = Words::new(
    "cmakelists.txt containerfile dockerfile gemfile gnumakefile go.mod \
    go.work jenkinsfile justfile makefile pipfile podfile procfile rakefile vagrantfile",
);
static DATA: Words = Words::new(
    "css csv geojson ipynb json json5 jsonc jsonl less lock log map ndjson pem po \
    pot sass scss snap styl sum svg tsv",
);
static PROSE: Words = Words::new("adoc asciidoc markdown md mdc mdx org rdoc rst tex text txt");
static PROSE_NAMES: Words = Words::new(
    "authors changelog changes contributing contributors copying history \
    install licence license license-apache license-mit news notice readme unlicense",
);

impl FileKind {
    pub fn of(path: &str) -> Self {
        let name = super::origin::file_name(path).to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        if CODE.has(extension) {
            Self::Code
        } else if CONFIG.has(extension) || CONFIG_NAMES.has(&name) {
            Self::Config
        } else if DATA.has(extension) {
            Self::Data
        } else if PROSE.has(extension) || PROSE_NAMES.has(&name) {
            Self::Prose
        } else if stem == "dockerfile" || name.starts_with(".env.") {
            Self::Config
        } else {
            Self::Other
        }
    }
}
