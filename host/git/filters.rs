//! Files that git stores in another form than they have on disk.

use anyhow::Result;
use encoding_rs::Encoding;

use super::entry::{Entry, Source};
use super::repository::{Repository, feed, fields};
use crate::change::{Content, Text, limits};
use crate::disk;

impl Repository {
    /// Brings both sides of each working file to one form, so that only real edits differ.
    pub(super) fn undo_filters(&self, entries: &mut [Entry]) -> Result<()> {
        let mut on_disk: Vec<&mut Entry> =
            entries.iter_mut().filter(|entry| matches!(entry.new, Some(Source::Disk(_)))).collect();
        if on_disk.is_empty() || on_disk.len() > limits::FILES {
            return Ok(());
        }
        let input: String = on_disk.iter().flat_map(|entry| [entry.path.as_str(), "\0"]).collect();
        let output = feed(
            &mut self.command(&["check-attr", "--stdin", "-z", "filter", "working-tree-encoding"]),
            input.as_bytes(),
        )?;
        let fields: Vec<&[u8]> = fields(&output).collect();
        for (entry, [_, _, filter, _, _, encoding]) in on_disk.iter_mut().zip(fields.as_chunks().0)
        {
            // Git LFS would download the old side, only for it to turn out binary.
            let is_filtered = ![&b"unspecified"[..], b"unset", b"lfs"].contains(filter);
            if let (true, Some(Source::Blob(id))) = (is_filtered, &entry.old) {
                let bytes =
                    self.run(&["cat-file", "--filters", &format!("--path={}", entry.path), id])?;
                let content = Content::read(
                    &mut &bytes[..],
                    bytes.len() as u64,
                    Content::is_source(&entry.path, None),
                )?;
                entry.old = Some(Source::Ready(content));
            }
            let encoding = Encoding::for_label(encoding.trim_suffix(b"-BOM"));
            if let (Some(encoding), Some(Source::Disk(relative))) = (encoding, &entry.new)
                && let Ok(Some(bytes)) = disk::read(&self.root, relative, limits::FILE_BYTES)
            {
                entry.new =
                    Some(Source::Ready(Content::Text(Text::new(&encoding.decode(&bytes).0))));
            }
        }
        Ok(())
    }
}
