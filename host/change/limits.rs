//! How large a change may be. Each limit is listed in `docs/changes.md`.

/// A larger file is listed as `too-large`.
pub const FILE_BYTES: usize = 16 << 20;
/// An authored code file with a longer line is listed as `too-large`.
pub const LINE_BYTES: usize = 1 << 20;
/// A change with more files is refused.
pub const FILES: usize = 50_000;
/// A change with more text, both sides added up, is refused.
pub const TOTAL_BYTES: usize = 1 << 30;
/// A larger patch is refused.
pub const PATCH_BYTES: usize = 256 << 20;
