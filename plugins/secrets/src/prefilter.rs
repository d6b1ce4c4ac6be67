//! Skips to the places where one of many prefixes may start, with tables built at compile time.

const DEPTH: usize = 3;

/// For each of a prefix's first bytes, the groups of prefixes that allow it, one bit a group.
pub struct Prefilter([[u128; 256]; DEPTH]);

impl Prefilter {
    pub const EMPTY: Self = Self([[0; 256]; DEPTH]);

    pub const fn add(&mut self, group: usize, prefix: &[u8]) {
        let mut at = 0;
        while at < DEPTH {
            if at < prefix.len() {
                self.0[at][prefix[at] as usize] |= 1 << group;
            } else {
                let mut byte = 0;
                while byte < 256 {
                    self.0[at][byte] |= 1 << group;
                    byte += 1;
                }
            }
            at += 1;
        }
    }

    /// The next place from `start` on, and the groups that may match there, in order.
    pub fn next(&self, text: &[u8], start: usize) -> Option<(usize, impl Iterator<Item = usize>)> {
        let [first, second, third] = &self.0;
        let mut at = start;
        let mut groups = loop {
            let &[a, b, c, ..] = text.get(at..)? else { return None };
            let groups = first[a as usize] & second[b as usize] & third[c as usize];
            if groups != 0 {
                break groups;
            }
            at += 1;
        };
        let groups = std::iter::from_fn(move || {
            let group = groups.trailing_zeros() as usize;
            groups = groups.checked_sub(1)? & groups;
            Some(group)
        });
        Some((at, groups))
    }
}
