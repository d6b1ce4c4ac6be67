//! Files that are made to hold secrets, of shapes that no scanner knows.

use std::collections::HashSet;

use crate::change::{Change, FileKind, Status};

/// Anywhere after the first dot, since backups and variants add another ending.
const ENDINGS: &str = "asc env gpg jks kdbx key keystore p12 p8 pem pfx pkcs12 ppk tfstate tfvars";
/// What comes before the first dot that is not a leading one.
const STEMS: &str = "_netrc credentials git-credentials htpasswd kubeconfig netrc npmrc pgpass pypirc secret secrets";
const STARTS: [&str; 4] = ["id_dsa", "id_ecdsa", "id_ed25519", "id_rsa"];
const FOLDERS: &str = ".aws .gnupg .kube .ssh";

pub fn is_sensitive(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    let name = path.rsplit('/').next().unwrap_or_default();
    let lists = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let mut parts = name.trim_start_matches('.').split('.');
    let is_named_so = lists(STEMS, parts.next().unwrap_or_default())
        || parts.any(|ending| lists(ENDINGS, ending))
        || STARTS.iter().any(|start| name.starts_with(start));
    // `credentials.py` and `secrets.md` are about secrets, and hold none.
    let is_about_them = FileKind::of(name) == FileKind::Code
        || FileKind::of(name) == FileKind::Prose && !name.ends_with(".txt");
    path.split('/').any(|segment| segment.starts_with(".env") || lists(FOLDERS, segment))
        || path.ends_with(".docker/config.json")
        || is_named_so && !is_about_them
}

/// The names that sensitive files took in the course of a change. A fork's commits do not count, or
/// it could keep any file from the models by calling it `.env` for one commit.
pub fn renamed_sensitive_files(change: &Change, is_from_fork: bool) -> HashSet<String> {
    let mut renamed = HashSet::new();
    let in_all = change.files.iter().filter_map(|it| Some((it.old_path.clone()?, it.path.clone())));
    for (old, new) in if is_from_fork { in_all.collect() } else { change.surroundings.renames() } {
        if is_sensitive(&old) || renamed.contains(&old) {
            renamed.insert(new);
        }
    }
    // Git does not pair a file that was moved and then grew a lot.
    let with_status = |status| change.files.iter().filter(move |file| file.status == status);
    for deleted in with_status(Status::Deleted).filter(|file| is_sensitive(&file.path)) {
        let lines: HashSet<&str> = deleted
            .old
            .iter()
            .flat_map(|text| text.lines())
            .filter(|line| line.trim().len() > 2)
            .collect();
        let holds_half = |text: &str| {
            2 * text.lines().filter(|line| lines.contains(line)).count() >= lines.len().max(1)
        };
        renamed.extend(
            with_status(Status::Added)
                .filter(|file| file.new.as_deref().is_some_and(holds_half))
                .map(|file| file.path.clone()),
        );
    }
    renamed
}

#[cfg(test)]
mod tests {
    use super::is_sensitive;

    #[test]
    fn variants_count_and_code_about_secrets_does_not() {
        let sensitive = ".ENV.production id_rsa_deploy server.key.old prod.env.local a.tfstate.backup .kube/config \
            .docker/config.json terraform.tfvars k8s/secrets.yaml .npmrc";
        assert_eq!(sensitive.split(' ').find(|path| !is_sensitive(path)), None);
        assert_eq!(
            "credentials.py docs/secrets.md vite.env.ts key.json environment.yml"
                .split(' ')
                .find(|path| is_sensitive(path)),
            None
        );
    }
}
