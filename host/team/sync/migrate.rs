//! Imports Review Squad's older layout. A file is backed up and merged before it is removed, so a
//! run that stops half-way is finished by the next.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::Value;

use super::local::LocalText;
use super::log::identity;
use super::{DOCUMENTS, LOGS, merge};
use crate::change::decode;
use crate::settings::{SyncSetting, parse_layer};
use crate::state::{NOTES_FOLDER, Project, STATE_FOLDER, records, replace_in_repository};
use crate::wording::count;
use crate::{digest, disk};

const FILE_BYTES: usize = 1 << 30;
const OLD_SETTINGS: &str = "config.json";
const IGNORE_FILE: &str = ".gitignore";

#[derive(Default, Serialize)]
pub struct Migration {
    /// Each file that was imported or changed, with its backup. Both are from the root.
    pub files: Vec<[String; 2]>,
    /// What is now in a backup only.
    pub notices: Vec<String>,
}

/// The remote in a project's own `config.json`, and the name of that project.
pub fn old_remote(root: &Path, project: &str) -> Result<Option<(String, SyncSetting)>> {
    let file = |name: &str| Path::new(STATE_FOLDER).join(name).join(OLD_SETTINGS);
    let mut names = disk::list(root, Path::new(STATE_FOLDER))?;
    names.retain(|name| root.join(file(name)).is_file());
    let only = names.first().filter(|_| names.len() == 1);
    let Some(name) = names.iter().find(|name| *name == project).or(only) else { return Ok(None) };
    let read = || -> Result<SyncSetting> {
        let old = parse_layer(&disk::read(root, &file(name), FILE_BYTES)?.unwrap_or_default())?;
        let text =
            |key: &str| Some(old.get(key)?.as_str()?.trim().to_owned()).filter(|it| !it.is_empty());
        let remote = text("remote_url");
        let strategy = remote.as_ref().map(|_| crate::settings::Strategy::Git);
        let setting = SyncSetting { remote, branch: text("sync_branch"), strategy };
        setting.check().map(|()| setting)
    };
    Ok(Some((name.clone(), read().with_context(|| file(name).display().to_string())?)))
}

impl Migration {
    /// The memory files directly in `.review-squad/`, and the line that ignores that whole folder.
    pub fn import(&mut self, project: &Project) -> Result<()> {
        let notes_folder = Path::new(STATE_FOLDER).join(NOTES_FOLDER);
        let notes = disk::list(&project.root, &notes_folder)?.into_iter();
        let notes = notes.filter(|name| project.root.join(&notes_folder).join(name).is_file());
        let names = LOGS.into_iter().chain(DOCUMENTS).map(String::from);
        for name in names.chain(notes.map(|name| format!("{NOTES_FOLDER}/{name}"))) {
            let old = format!("{STATE_FOLDER}/{name}");
            let Some(bytes) = self.back_up(project, &old)? else { continue };
            match name.ends_with(".jsonl") {
                true => import_log(project, &name, &decode(&bytes)),
                false => import_text(project, &name, &bytes),
            }
            .with_context(|| format!("cannot import {old}"))?;
            if name.ends_with(".jsonl") {
                let unreadable = records::<Value>(&decode(&bytes)).filter(Option::is_none).count();
                self.notices.extend((unreadable > 0).then(|| {
                    let lines = count(unreadable, "line");
                    format!("{old} has {lines} that cannot be read, which only its backup keeps")
                }));
            }
            std::fs::remove_file(project.root.join(&old)).context(old)?;
        }
        let _ = std::fs::remove_dir(project.root.join(notes_folder));
        self.unignore_settings(project)
    }

    /// Once its remote is in the repository's settings.
    pub fn retire_old_settings(&mut self, project: &Project) -> Result<()> {
        let old = disk::report_name(&project.relative(OLD_SETTINGS));
        match self.back_up(project, &old)? {
            Some(_) => std::fs::remove_file(project.root.join(&old)).context(old),
            None => Ok(()),
        }
    }

    fn unignore_settings(&mut self, project: &Project) -> Result<()> {
        let old =
            disk::read(&project.root, Path::new(IGNORE_FILE), FILE_BYTES).context(IGNORE_FILE)?;
        let old = old.unwrap_or_default();
        let new = with_settings_unignored(&old);
        if new != old {
            self.back_up(project, IGNORE_FILE)?;
            replace_in_repository(&project.root, Path::new(IGNORE_FILE), &new)
                .context(IGNORE_FILE)?;
        }
        Ok(())
    }

    /// Nothing if there is no such file.
    fn back_up(&mut self, project: &Project, file: &str) -> Result<Option<Vec<u8>>> {
        let bytes =
            disk::read(&project.root, Path::new(file), FILE_BYTES).context(file.to_owned())?;
        let Some(bytes) = bytes else { return Ok(None) };
        let name = file.rsplit('/').next().unwrap_or(file);
        let copy = project.back_up(&format!("{:.12}/{name}", digest::of(&bytes)), &bytes)?;
        self.files.push([file.to_owned(), disk::report_name(&copy)]);
        Ok(Some(bytes))
    }
}

/// All else in the folder stays ignored, as it may hold someone's notes.
fn with_settings_unignored(old: &[u8]) -> Vec<u8> {
    let exception = format!("!{STATE_FOLDER}/{OLD_SETTINGS}");
    let has_exception = decode(old).lines().any(|line| line.trim() == exception);
    let end = if old.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    let rewrite = |line: &[u8]| {
        let text = decode(line);
        let (pattern, is_whole) =
            (text.trim().trim_start_matches(['*', '/']), !text.contains("/*"));
        if pattern.trim_end_matches(['*', '/']) != STATE_FOLDER || has_exception && !is_whole {
            return line.to_vec();
        }
        let start = if text.starts_with('/') { "" } else { "**/" };
        format!("{start}{STATE_FOLDER}/*{end}{exception}{end}").into_bytes()
    };
    old.split_inclusive(|byte| *byte == b'\n').flat_map(rewrite).collect()
}

/// What cannot be read is in the backup only.
fn import_log(project: &Project, name: &str, old: &str) -> Result<()> {
    let mut log = project.lock(name)?;
    let mut held: HashMap<String, usize> = HashMap::new();
    records(&log.text()?).flatten().for_each(|it| *held.entry(identity(&it)).or_default() += 1);
    let is_new = |record: &Value| match held.get_mut(&identity(record)) {
        Some(times @ 1..) => {
            *times -= 1;
            false
        }
        _ => true,
    };
    log.append(records(old).flatten().filter(is_new).map(|record| record.to_string()))
}

fn import_text(project: &Project, name: &str, old: &[u8]) -> Result<()> {
    let _no_reviews = project.guard(name)?;
    let texts = LocalText::of(old).zip(LocalText::read(project, name)?);
    let (old, current) = texts.context("it is not in UTF-8. Save it as that")?;
    let merged = merge::merge("", [&current.text, &old.text], ["newer", "older"]);
    ensure!(merge::conflicts(&merged).is_empty(), "{name} holds a conflict. Settle that first");
    current.replace(project, name, &merged)
}

#[test]
fn an_ignore_file_keeps_its_other_lines_and_is_rewritten_once() {
    let samples = ["a\n.review-squad/\n!b\r\n/.review-squad/*\n# c\n**/.review-squad"];
    mangle::check(2000, &samples, |old| {
        let new = with_settings_unignored(old.as_bytes());
        assert_eq!(with_settings_unignored(&new), new);
        let is_other = |line: &&str| !line.contains(STATE_FOLDER);
        let new = String::from_utf8(new).unwrap();
        assert!(new.lines().filter(is_other).eq(old.lines().filter(is_other)));
    });
}
