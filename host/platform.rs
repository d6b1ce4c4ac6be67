//! All that differs between operating systems.

pub use system::{
    ProcessGroup, SHELL, SHELL_TAKES_ARGUMENTS, is_foreign_path, lead_own_group, path_from_bytes,
};

#[cfg(unix)]
mod system {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::process::CommandExt;
    use std::path::PathBuf;
    use std::process::{Child, Command, Stdio};

    use rustix::process::{Pid, Signal, kill_process_group};

    /// The program and the option that run a command line.
    pub const SHELL: [&str; 2] = ["sh", "-c"];
    /// Whether the words after the command line become its `$0` and so on.
    pub const SHELL_TAKES_ARGUMENTS: bool = true;

    /// A path as git prints it, which need not be UTF-8.
    pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
        OsStr::from_bytes(bytes).into()
    }

    /// Whether it is absolute on another system, as `C:/x` is, though it reads as relative here.
    pub fn is_foreign_path(path: &str) -> bool {
        path.get(1..3) == Some(":/")
    }

    /// No signal to our group then reaches it.
    pub fn lead_own_group(command: &mut Command) {
        command.process_group(0);
    }

    /// Dropping it ends its leader's children too, and so does our own death, even by SIGKILL.
    pub struct ProcessGroup {
        leader: i32,
        /// A member that waits for the end of a pipe which only we hold.
        guard: Option<Child>,
    }

    impl ProcessGroup {
        pub fn of(leader: u32) -> Self {
            let (leader, mut guard) = (leader as i32, Command::new("/bin/sh"));
            guard.args(["-c", "read line; kill -s KILL 0"]).env_clear().process_group(leader);
            guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            Self { leader, guard: guard.spawn().ok() }
        }
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            let _ = Pid::from_raw(self.leader).map(|it| kill_process_group(it, Signal::KILL));
            let _ = self.guard.as_mut().map(Child::wait);
        }
    }
}

#[cfg(windows)]
mod system {
    use std::os::windows::process::CommandExt;
    use std::path::PathBuf;
    use std::process::Command;

    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    pub const SHELL: [&str; 2] = ["cmd", "/C"];
    pub const SHELL_TAKES_ARGUMENTS: bool = false;

    pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
        String::from_utf8_lossy(bytes).into_owned().into()
    }

    pub fn is_foreign_path(_: &str) -> bool {
        false
    }

    pub fn lead_own_group(command: &mut Command) {
        command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    }

    pub struct ProcessGroup(u32);

    impl ProcessGroup {
        pub fn of(leader: u32) -> Self {
            Self(leader)
        }
    }

    /// It finds the children only while their parent runs.
    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            let _ =
                Command::new("taskkill").args(["/T", "/F", "/PID", &self.0.to_string()]).output();
        }
    }
}
