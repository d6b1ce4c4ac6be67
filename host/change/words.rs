use std::sync::OnceLock;

/// Words with a space between them, split once: each path of a repository is looked up in these.
pub(super) struct Words {
    listed: &'static str,
    sorted: OnceLock<Vec<&'static str>>,
}

impl Words {
    pub const fn new(listed: &'static str) -> Self {
        Self { listed, sorted: OnceLock::new() }
    }

    pub fn all(&self) -> &[&'static str] {
        self.sorted.get_or_init(|| {
            let mut words: Vec<_> = self.listed.split(' ').collect();
            words.sort_unstable();
            words
        })
    }

    pub fn has(&self, word: &str) -> bool {
        self.all().binary_search(&word).is_ok()
    }
}
