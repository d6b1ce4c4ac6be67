//! Eight people sync at once, and some are killed, through git and through real S3 and WebDAV servers.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::scratch::Scratch;
use super::server::{HOST, Server};
use super::step;
use crate::{output_of, tools};

const PEOPLE: usize = 8;
const ROUNDS: usize = 4;
const FILES: [&str; 3] = ["learnings.jsonl", "patterns.md", "review-history.md"];

struct Team<'a> {
    binary: &'a Path,
    scratch: Scratch,
    variables: Vec<(&'static str, String)>,
}

pub fn run(binary: &Path) -> Result<()> {
    let rclone = tools::conda_program("rclone", "rclone=1.73.3")?;
    let minio = tools::conda_program("minio", "minio-server=2025.01.20.14.49.07")?;
    let disk = Scratch::new()?;
    let folder =
        |name: &str| fs::create_dir_all(disk.path().join(name)).map(|()| disk.path().join(name));
    let team = |variables| Scratch::new().map(|scratch| Team { binary, scratch, variables });

    step("eight writers converge through a bare git repository", || {
        let bare = folder("remote.git")?;
        disk.git(&bare, &["init", "--bare"])?;
        team(Vec::new())?.converges(&bare.to_string_lossy())
    })?;
    step("eight writers converge through MinIO's S3", || {
        folder("minio/team")?;
        let server = Server::start("/minio/health/cluster", |port| {
            let mut command = disk.command(disk.path(), &minio);
            command.args(["server", "--address", &format!("{HOST}:{port}"), "minio"]);
            command.envs([("MINIO_UPDATE", "off"), ("MINIO_BROWSER", "off")]);
            command.envs([("MINIO_ROOT_USER", "dummykey"), ("MINIO_ROOT_PASSWORD", "dummysecret")]);
            command
        })?;
        let variables = vec![
            ("AWS_ACCESS_KEY_ID", "dummykey".into()),
            ("AWS_SECRET_ACCESS_KEY", "dummysecret".into()),
            ("AWS_ENDPOINT_URL", server.url()),
        ];
        team(variables)?.converges("s3://team/squad")
    })?;
    step("eight writers converge through rclone's WebDAV, which ignores conditional writes", || {
        folder("dav")?;
        let server = Server::start("/", |port| {
            let mut command = disk.command(disk.path(), &rclone);
            command.args(["serve", "webdav", "--addr", &format!("{HOST}:{port}"), "dav"]);
            command
        })?;
        team(Vec::new())?.converges(&format!("{}/team/squad", server.url()))
    })
}

impl Team<'_> {
    fn converges(&self, remote: &str) -> Result<()> {
        self.everyone(|person| {
            fs::create_dir_all(self.state(person, ""))?;
            self.scratch.git(&self.root(person), &["init"])?;
            self.learn(person, 0)?;
            self.sync(person, &["--init", remote])
        })?;
        let started = Instant::now();
        self.everyone(|person| self.sync(person, &[]))?;
        let usual = started.elapsed();
        for round in 1..=ROUNDS {
            self.everyone(|person| {
                self.learn(person, round)?;
                if (person + round) % 2 == 0 {
                    return self.sync(person, &[]);
                }
                let mut doomed =
                    self.command(person).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
                let share = ((person * 5 + round * 3) % 16) as u32;
                std::thread::sleep(usual * share / 8 + Duration::from_millis(10));
                doomed.kill()?;
                Ok(doomed.wait().map(drop)?)
            })?;
        }
        (0..3 * PEOPLE).try_for_each(|turn| self.sync(turn % PEOPLE, &[]))?;

        for file in FILES {
            let first = fs::read_to_string(self.state(0, file))?;
            for person in 0..PEOPLE {
                let text = fs::read_to_string(self.state(person, file))?;
                ensure!(
                    file.ends_with(".jsonl") || text == first,
                    "two copies of {file} differ:\n{first}\n{text}"
                );
                for lesson in
                    (0..PEOPLE).flat_map(|who| (0..=ROUNDS).map(move |round| lesson(who, round)))
                {
                    ensure!(
                        text.matches(&lesson).count() == 1,
                        "`{lesson}` is not once in {file}:\n{text}"
                    );
                }
            }
        }
        Ok(())
    }

    fn everyone(&self, work: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
        std::thread::scope(|scope| {
            let work = &work;
            let people: Vec<_> =
                (0..PEOPLE).map(|person| scope.spawn(move || work(person))).collect();
            people.into_iter().try_for_each(|person| person.join().expect("it does not panic"))
        })
    }

    fn learn(&self, person: usize, round: usize) -> Result<()> {
        let lesson = lesson(person, round);
        let additions = [
            format!("{{\"learning\": \"{lesson}\"}}\n"),
            format!("\n## {lesson}\n\nIt happens often.\n"),
            format!("- {lesson}\n"),
        ];
        for (file, text) in FILES.into_iter().zip(additions) {
            let mut file =
                OpenOptions::new().create(true).append(true).open(self.state(person, file))?;
            file.write_all(text.as_bytes())?;
        }
        Ok(())
    }

    fn sync(&self, person: usize, arguments: &[&str]) -> Result<()> {
        output_of(self.command(person).args(arguments)).map(drop)
    }

    fn command(&self, person: usize) -> Command {
        let mut command = self.scratch.command(&self.root(person), self.binary);
        command.arg("sync").envs(self.variables.clone());
        command.env("HOME", self.scratch.path().join(person.to_string()));
        command
    }

    fn root(&self, person: usize) -> PathBuf {
        self.scratch.path().join(format!("{person}/shop"))
    }

    fn state(&self, person: usize, file: &str) -> PathBuf {
        self.root(person).join(".review-squad/shop").join(file)
    }
}

fn lesson(person: usize, round: usize) -> String {
    format!("Lesson {round} of person {person}")
}
