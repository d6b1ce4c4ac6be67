use std::path::PathBuf;

use etcetera::BaseStrategy;

/// The user's own folders: XDG on Linux and macOS, `AppData` on Windows.
#[derive(Clone)]
pub struct UserFolders {
    pub home: PathBuf,
    pub config: PathBuf,
    pub data: PathBuf,
    pub cache: PathBuf,
}

impl UserFolders {
    /// Nothing for an account with no home folder.
    pub fn find() -> Option<Self> {
        let base =
            etcetera::choose_base_strategy().ok().filter(|base| base.home_dir().is_absolute())?;
        let ours = |folder: PathBuf| folder.join("squad-host");
        Some(Self {
            home: base.home_dir().to_owned(),
            config: ours(base.config_dir()),
            data: ours(base.data_dir()),
            cache: ours(base.cache_dir()),
        })
    }
}
