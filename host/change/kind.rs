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

const CODE: &str = "asm astro awk bash bat bats c c++ cc cgi cjs clj cljs cmd cpp cr cs cshtml cts cu \
    cxx dart ejs el elm erb erl ex exs f90 fish fs go gql graphql groovy h haml hbs hcl hh hpp hs htm \
    html hxx j2 java jinja jl js jsp jsx ksh kt kts liquid lisp lua m mjs ml mm mts nim nix php phtml \
    pl pm prisma proto ps1 psm1 py pyi pyw pyx r rake razor rb rego rs scala sh slim sol sql svelte \
    swift tf tmpl ts tsx twig v vb vbs vim vue wit zig zsh";
const CONFIG: &str = "bazel bzl cfg cmake cnf conf config csproj dockerfile env gemspec gradle ini \
    mk properties props sbt service tfvars toml xml yaml yml";
const CONFIG_NAMES: &str = "cmakelists.txt containerfile dockerfile gemfile gnumakefile go.mod \
    go.work jenkinsfile justfile makefile pipfile podfile procfile rakefile vagrantfile";
const DATA: &str = "css csv geojson ipynb json json5 jsonc jsonl less lock log map ndjson pem po \
    pot sass scss snap styl sum svg tsv";
const PROSE: &str = "adoc asciidoc markdown md mdc mdx org rdoc rst tex text txt";
const PROSE_NAMES: &str = "authors changelog changes contributing contributors copying history \
    install licence license license-apache license-mit news notice readme unlicense";

impl FileKind {
    pub fn of(path: &str) -> Self {
        let name = super::origin::file_name(path).to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let lists = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
        if lists(CODE, extension) {
            Self::Code
        } else if lists(CONFIG, extension) || lists(CONFIG_NAMES, &name) {
            Self::Config
        } else if lists(DATA, extension) {
            Self::Data
        } else if lists(PROSE, extension) || lists(PROSE_NAMES, &name) {
            Self::Prose
        } else if stem == "dockerfile" || name.starts_with(".env.") {
            Self::Config
        } else {
            Self::Other
        }
    }
}
