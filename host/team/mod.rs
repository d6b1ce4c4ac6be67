//! What a team keeps together: its shared memory, and what it means to do later.

pub mod backlog;
pub mod codebase_map;
pub mod note;
pub mod sync;
