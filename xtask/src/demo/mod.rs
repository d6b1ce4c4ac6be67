//! Records the README's animation: the real binary in a terminal, with no model.

mod film;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::e2e::project::Project;
use crate::{root, tools};
use film::{COLUMNS, Film, ROWS};

const FONT: &str = "font-ttf-source-code-pro=2.038";
const GIF: &str = "docs/images/demo.gif";
const MOST_BYTES: usize = 1_000_000;
const PROMPT: &str = "\x1b[32mshop\x1b[0m $ ";

const COMMITTED: [(&str, &str); 2] = [
    ("prices.py", "def total(items):\n    return sum(item.price for item in items)\n"),
    (
        "checkout.py",
        "from prices import total\n\n\ndef checkout(cart, card):\n    card.charge(total(cart.items))\n",
    ),
];
const CHANGED_PRICES: &str = "\
def total(items, currency):
    return sum(item.price for item in items) * rate(currency)


def rate(currency, seen={}):
    if currency not in seen:
        seen[currency] = currency.fetch_rate()
    return seen[currency]
";

struct Scene {
    remark: &'static str,
    line: &'static str,
    exit_code: i32,
    seconds_to_read: u16,
}

const SCENES: [Scene; 4] = [
    Scene {
        remark: "Review the uncommitted work. No API key is needed.",
        line: "squad-host review",
        exit_code: 1,
        seconds_to_read: 7,
    },
    Scene {
        remark: "M1 is real: the change broke a caller in another file.",
        line: "sed -i 's/cart.items/cart.items, card.currency/' checkout.py",
        exit_code: 0,
        seconds_to_read: 1,
    },
    Scene {
        remark: "M2 is on purpose.",
        line: "squad-host overturn M2 --reason 'It is a cache'",
        exit_code: 0,
        seconds_to_read: 3,
    },
    Scene { remark: "Once more.", line: "squad-host review", exit_code: 0, seconds_to_read: 6 },
];

#[derive(Args)]
pub struct Arguments {
    /// Record this binary, instead of building the release one
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let binary = crate::binary(arguments.binary.as_deref())?;
    let font = tools::conda_packages(&[FONT])?.join("fonts/SourceCodePro-Medium.ttf");
    let project = Project::new(&binary, &COMMITTED)?.with_shared_cache()?;
    project.write("prices.py", CHANGED_PRICES)?;

    let mut film = Film::new(fs::read(font)?)?;
    for scene in SCENES {
        let printed = perform(&scene, &project, &binary)?;
        film.show(format!("\x1b[2m# {}\x1b[0m\r\n{PROMPT}", scene.remark).as_bytes(), 100)?;
        for key in scene.line.bytes() {
            film.show(&[key], 4)?;
        }
        film.show(b"", 40)?;
        film.show(&[b"\r\n", &*printed, b"\r\n"].concat(), scene.seconds_to_read * 100)?;
    }
    let gif = film.finish()?;
    ensure!(gif.len() < MOST_BYTES, "the animation takes {} bytes", gif.len());
    fs::write(root().join(GIF), &gif)?;
    println!("{GIF}: {} bytes", gif.len());
    Ok(())
}

/// What the scene's line writes to a terminal.
fn perform(scene: &Scene, project: &Project, binary: &Path) -> Result<Vec<u8>> {
    let line = format!(
        "stty cols {COLUMNS} rows {ROWS}; squad-host() {{ \"$BINARY\" \"$@\"; }}; {}",
        scene.line
    );
    let mut script = project.command("script");
    script.args(["--quiet", "--return", "--command", &line, "/dev/null"]);
    script.env("BINARY", binary).env("SHELL", "/bin/bash").env("TERM", "xterm-256color");
    let output = script.output().context("cannot start util-linux's `script`")?;
    ensure!(
        output.status.code() == Some(scene.exit_code),
        "`{}` ended with {}:\n{}",
        scene.line,
        output.status,
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
    Ok(output.stdout)
}
