//! How large a change may be. Each limit is listed in `docs/changes.md`.

/// A larger file is listed as `too-large`.
pub const FILE_BYTES: usize = 16 << 20;
/// The same for authored code, whose syntax tree takes 25 to 150 times its size. Nothing larger is parsed.
pub const CODE_BYTES: usize = 4 << 20;
/// Usual code takes under one a byte. Text that can be read in many ways takes 400 bytes of memory for each.
pub const PARSE_STEPS: usize = 4_000_000;
/// Trying a rule on a node takes time in proportion to its depth. This bounds the sum of those depths.
pub const NESTING: usize = 10_000_000;
/// An authored code file with a longer line is listed as `too-large`.
pub const LINE_BYTES: usize = 1 << 20;
/// A change with more files is refused.
pub const FILES: usize = 50_000;
/// A change with more text, both sides added up, is refused.
pub const TOTAL_BYTES: usize = 1 << 30;
/// A larger patch is refused.
pub const PATCH_BYTES: usize = 256 << 20;
