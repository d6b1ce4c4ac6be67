//! A scratch home with a repository in it, and commands that see nothing else of the machine.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;

use serde_json::Value;

pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

#[derive(Clone)]
pub struct Repo {
    home: Rc<tempfile::TempDir>,
    pub path: PathBuf,
    variables: Vec<(String, String)>,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub struct Review {
    pub run: Run,
    pub json: Value,
}

impl Repo {
    /// A folder that is not a repository.
    pub fn folder() -> Self {
        let home = tempfile::tempdir().unwrap();
        let identity =
            "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n";
        fs::write(home.path().join(".gitconfig"), identity).unwrap();
        let path = home.path().join("shop");
        fs::create_dir(&path).unwrap();
        // Shared, so that each plugin is compiled once for all tests.
        let cache = ("XDG_CACHE_HOME".to_owned(), env!("CARGO_TARGET_TMPDIR").to_owned());
        Self { home: Rc::new(home), path, variables: vec![cache] }
    }

    pub fn unborn() -> Self {
        let repo = Self::folder();
        repo.git("init -q");
        repo
    }

    /// With one commit, which holds these files.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let repo = Self::unborn();
        files.iter().for_each(|(name, text)| _ = repo.write(name, text));
        repo.commit("Start");
        repo
    }

    pub fn new() -> Self {
        Self::with(&[("base.py", "base = 1\n")])
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// The same home, seen from another folder.
    pub fn at(&self, relative: &str) -> Self {
        Self { path: self.path.join(relative), ..self.clone() }
    }

    pub fn env(&self, name: &str, value: &str) -> Self {
        let mut repo = self.clone();
        repo.variables.push((name.to_owned(), value.to_owned()));
        repo
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// A shell script in the home's `bin`.
    #[cfg(unix)]
    pub fn program(&self, name: &str, script: &str) -> PathBuf {
        let path = self.home().join("bin").join(name);
        self.write(&path, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        path
    }

    /// With that `bin` first on PATH.
    #[cfg(unix)]
    pub fn with_programs(&self) -> Self {
        self.env(
            "PATH",
            &format!("{}/bin:{}", self.home().display(), std::env::var("PATH").unwrap()),
        )
    }

    pub fn settings(&self, settings: &Value) -> &Self {
        // Ignored by git, so that the file is not part of the change.
        self.write(".git/info/exclude", ".review-squad/\n")
            .write(".review-squad/config.json", settings.to_string())
    }

    pub fn remove(&self, name: &str) -> &Self {
        fs::remove_file(self.path.join(name)).unwrap();
        self
    }

    pub fn commit(&self, message: &str) -> &Self {
        self.git("add -A");
        self.git_args(&["commit", "-q", "--allow-empty", "-m", message]);
        self
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.path).env_clear().stdin(Stdio::null());
        command.env("HOME", self.home()).env("PATH", std::env::var_os("PATH").unwrap());
        command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CEILING_DIRECTORIES", self.home());
        command.envs(self.variables.iter().cloned());
        command
    }

    pub fn git(&self, words: &str) -> String {
        self.git_args(&words.split(' ').collect::<Vec<_>>())
    }

    pub fn git_args(&self, args: &[&str]) -> String {
        let output = self.command("git").args(args).output().unwrap();
        assert!(
            output.status.success(),
            "git {args:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8_lossy_owned(output.stdout)
    }

    pub fn squad(&self, words: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_squad-host"));
        command.args(words.split_whitespace());
        command
    }

    pub fn run(&self, words: &str) -> Run {
        self.feed(words, b"")
    }

    pub fn feed(&self, words: &str, input: &[u8]) -> Run {
        Run::of(self.squad(words), input)
    }

    /// Those that `--help` lists.
    pub fn command_names(&self) -> Vec<String> {
        let help = self.run("-h").stdout;
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let listed = listed.take_while(|line| !line.is_empty());
        let names = listed.filter_map(|line| line.split_whitespace().next());
        names.filter(|name| *name != "help").map(str::to_owned).collect()
    }

    pub fn review(&self, words: &str) -> Review {
        self.run(&format!("review --json {words}")).into_review()
    }
}

impl Run {
    pub fn of(mut command: Command, input: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // It may have left without reading.
        let _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn into_review(self) -> Review {
        let json = serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("no JSON: {}", self.stderr));
        Review { run: self, json }
    }

    /// Exit code 2, nothing on stdout, and each of these words on stderr.
    #[track_caller]
    pub fn assert_refused(&self, words: &[&str]) {
        assert_eq!((self.code, self.stdout.as_str()), (2, ""), "{}", self.stderr);
        words.iter().for_each(|word| {
            assert!(self.stderr.contains(word), "no `{word}` in: {}", self.stderr)
        });
    }
}

impl Review {
    pub fn outcome(&self) -> (&str, i32) {
        (text(&self.json["verdict"]), self.run.code)
    }

    pub fn findings(&self) -> Vec<&Value> {
        self.json["findings"].as_object().unwrap().values().flat_map(list).collect()
    }

    /// `FILE:LINE` of each finding.
    pub fn places(&self) -> Vec<String> {
        self.findings()
            .iter()
            .map(|finding| format!("{}:{}", text(&finding["file"]), finding["line"]))
            .collect()
    }

    pub fn reviewed(&self) -> Vec<&str> {
        list(&self.json["files_reviewed"]).iter().map(text).collect()
    }

    pub fn left_out(&self) -> Vec<(&str, &str)> {
        list(&self.json["files_not_reviewed"])
            .iter()
            .map(|file| (text(&file["file"]), text(&file["reason"])))
            .collect()
    }

    /// `ABORTED`, with each of these words among the errors.
    #[track_caller]
    pub fn assert_incomplete(&self, words: &[&str]) {
        assert_eq!(
            (self.outcome(), text(&self.json["reason"])),
            (("ABORTED", 2), "review-incomplete")
        );
        let errors = self.json["errors"].to_string();
        words.iter().for_each(|word| assert!(errors.contains(word), "no `{word}` in: {errors}"));
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

/// A made-up GitHub token. Without vowels it cannot spell a placeholder.
pub fn token(seed: u64) -> String {
    let mut letters = *b"bcdfghjklmnpqrstvwzBCDFGHJKLMNPQRSTVWZ0123456789";
    fastrand::Rng::with_seed(seed).shuffle(&mut letters);
    format!("gh{}_{}", 'p', String::from_utf8_lossy(&letters[..36]))
}

/// One line that is a blocker in any language.
pub fn leak(seed: u64) -> String {
    format!("key = \"{}\"\n", token(seed))
}

/// That many lines of harmless Python.
pub fn code(name: &str, lines: usize) -> String {
    (0..lines).map(|line| format!("{name}_{line} = {line}\n")).collect()
}
