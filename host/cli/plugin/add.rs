use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use serde_json::{Value, json};

use super::checked_name;
use crate::cli::files::write_in_repository;
use crate::sandbox::{self, COMPONENT_LIMIT, Format, Plugins};
use crate::session::Session;
use crate::settings::{self, Layer, REPOSITORY_FILE, Role};
use crate::{digest, disk};

#[derive(Args)]
pub struct Arguments {
    /// A component, a module built with wit-bindgen, or an Extism module
    file: PathBuf,

    /// What its findings are credited to. A plugin of this name is replaced [default: the file's]
    #[arg(long)]
    name: Option<String>,

    /// Needed only for an Extism module
    #[arg(long, ignore_case = true)]
    role: Option<Role>,
}

pub fn run(Arguments { file, name, role }: &Arguments) -> Result<(Value, String)> {
    let session = Session::open()?;
    let (root, before) = (&session.workspace.root, session.settings(Layer::new(), false)?);
    let stem = file.file_stem().unwrap_or_default().to_string_lossy().replace('_', "-");
    let name = checked_name(name.as_deref().unwrap_or(&stem)).context("pass another `--name`")?;

    let inspect = || -> Result<(Vec<u8>, Role)> {
        let mut wasm = disk::read_own(file, COMPONENT_LIMIT)?.context("it does not exist")?;
        if Format::of(&wasm)? == Format::Unwrapped {
            wasm = sandbox::wrap(&wasm)?;
        }
        let role =
            Plugins::try_out(&before.settings, &name, *role, &wasm, session.cache("plugins"))?;
        Ok((wasm, role))
    };
    let (wasm, role) = inspect().with_context(|| format!("cannot add {}", file.display()))?;

    let path = format!(".squad/plugins/{name}.wasm");
    let entry = json!({"name": name, "role": role, "path": path, "sha256": digest::of(&wasm)});
    let edited = settings::put_in_list(root, "plugins", "name", &entry)?;
    write_in_repository(root, &path, wasm)?;
    write_in_repository(root, REPOSITORY_FILE, edited)?;
    let next_step = if session.trust_own_edit(&before)? {
        "Commit both to share it; each person then runs `squad-host trust`."
    } else {
        "It waits with other settings that you have not trusted. Read the file, then run `squad-host trust`."
    };
    let message = format!(
        "Added the {} `{name}` as {path}, pinned in {REPOSITORY_FILE}.\n{next_step}\n",
        role.name()
    );
    Ok((entry, message))
}
