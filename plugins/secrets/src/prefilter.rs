//! Skips to the places where one of many prefixes may start, with tables built at compile time.

const DEPTH: usize = 3;

pub struct Prefilter {
    /// For each of a prefix's first bytes, the groups of prefixes that allow it, one bit a group.
    groups: [[u128; 256]; DEPTH],
    /// The same in one word a byte, with groups sharing bits, so the hot loop has one look-up.
    sketch: [u64; 256],
}

/// The bits of a sketch that each of the first bytes has.
const LANE: usize = 64 / DEPTH;

impl Prefilter {
    pub const EMPTY: Self = Self { groups: [[0; 256]; DEPTH], sketch: [0; 256] };

    pub const fn add(&mut self, group: usize, prefix: &[u8]) {
        let mut at = 0;
        while at < DEPTH {
            let (mut byte, last) = if at < prefix.len() {
                (prefix[at] as usize, prefix[at] as usize)
            } else {
                (0, 255)
            };
            while byte <= last {
                self.groups[at][byte] |= 1 << group;
                self.sketch[byte] |= 1 << (at * LANE + group % LANE);
                byte += 1;
            }
            at += 1;
        }
    }

    /// The next place from `start` on, and the groups that may match there, in order.
    pub fn next(&self, text: &[u8], start: usize) -> Option<(usize, impl Iterator<Item = usize>)> {
        let [first, second, third] = &self.groups;
        // Each byte moves the prefixes that still match one lane up, and starts them all anew.
        let mut matching = 0;
        let (at, mut groups) =
            text.get(start..)?.iter().zip(start..).find_map(|(&byte, end)| {
                matching = (matching << LANE | ((1 << LANE) - 1)) & self.sketch[byte as usize];
                if matching >> ((DEPTH - 1) * LANE) == 0 {
                    return None;
                }
                let at = end + 1 - DEPTH;
                let groups =
                    first[text[at] as usize] & second[text[at + 1] as usize] & third[byte as usize];
                (groups != 0).then_some((at, groups))
            })?;
        let groups = std::iter::from_fn(move || {
            let group = groups.trailing_zeros() as usize;
            groups = groups.checked_sub(1)? & groups;
            Some(group)
        });
        Some((at, groups))
    }
}
