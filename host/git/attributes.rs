//! What the base's `.gitattributes` files say about who wrote a file.

use std::collections::{BTreeSet, HashMap};
use std::io::Read;

use anyhow::Result;

use super::objects::Header;
use super::repository::{Repository, ScratchIndex, feed, fields};
use crate::change::{Origin, decode, limits};

const GENERATED: &str = "linguist-generated";
const VENDORED: &str = "linguist-vendored";

impl Repository {
    /// Holds only the paths for which an attribute is set or unset.
    pub(super) fn declared_origins(
        &self,
        base: &str,
        paths: &[&str],
    ) -> Result<HashMap<String, Origin>> {
        let folders: BTreeSet<&str> = paths
            .iter()
            .flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..=at]).chain([""]))
            .collect();
        let mut attribute_files = Vec::new();
        let mut any_relevant = false;
        for folder in folders {
            let path = format!("{folder}.gitattributes");
            let read = |header: Header, body: &mut dyn Read| {
                let mut bytes = Vec::new();
                body.take(limits::FILE_BYTES as u64).read_to_end(&mut bytes)?;
                any_relevant |= decode(&bytes).contains("linguist-");
                Ok(header.id)
            };
            attribute_files
                .extend(self.object(&format!("{base}:{path}"), read)?.map(|id| (id, path)));
        }
        if !any_relevant {
            return Ok(HashMap::new());
        }

        // `check-attr --source` would do, but needs git 2.40.
        let index = ScratchIndex::empty(self)?;
        index.add(attribute_files.iter().map(|(id, path)| (id.as_str(), path.as_bytes())))?;
        let args = [
            "-c",
            "core.attributesFile=/dev/null",
            "check-attr",
            "--cached",
            "--stdin",
            "-z",
            GENERATED,
            VENDORED,
        ];
        let input: String = paths.iter().flat_map(|path| [path, "\0"]).collect();
        let output = feed(index.command(&args).env_remove("GIT_ATTR_SOURCE"), input.as_bytes())?;

        let fields: Vec<&[u8]> = fields(&output).collect();
        let declared =
            fields.as_chunks().0.iter().filter_map(|[path, _, generated, _, _, vendored]| {
                let origin = match (is_on(generated), is_on(vendored)) {
                    (None, None) => return None,
                    (Some(true), _) => Origin::Generated,
                    (_, Some(true)) => Origin::Vendored,
                    _ => Origin::Authored,
                };
                Some((decode(path).into_owned(), origin))
            });
        Ok(declared.collect())
    }
}

fn is_on(value: &[u8]) -> Option<bool> {
    (value != b"unspecified").then(|| value != b"unset" && !value.eq_ignore_ascii_case(b"false"))
}
