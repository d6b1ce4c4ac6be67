//! What `--help` ends with, for the commands that do not keep it beside their flags.

pub const LSP: &str = "\
Examples:
  squad-host lsp  what an editor is told to start";

pub const OVERTURN: &str = "\
Examples:
  squad-host overturn M1 --reason \"The id is validated by the router\"
  squad-host overturn src/orders.py:41 --reason \"It is a cache\"
  squad-host overturn --stdin < reply.md";

pub const REINSTATE: &str = "\
Examples:
  squad-host reinstate src/orders.py:41
  squad-host reinstate d0d5f73a690f --reason \"The router no longer checks it\"";

pub const DASHBOARD: &str = "\
Examples:
  squad-host dashboard                      serve it until Ctrl-C
  squad-host dashboard ~/code --period all  every project below that folder
  squad-host dashboard --export squad.html  one page, to share";

pub const INIT: &str = "\
Examples:
  squad-host init
  squad-host init --provider anthropic  review with models from now on
  squad-host init --ci github           review each pull request
  squad-host init --agent jared-review  copy that reviewer's prompt, to edit it";

pub const DOCTOR: &str = "\
Examples:
  squad-host doctor
  squad-host doctor --provider openai  as if that provider were named";

pub const RULES: &str = "\
Examples:
  squad-host rules                         all of them
  squad-host rules python                  those for one language
  squad-host rules python-mutable-default  what it finds, and why";

pub const DRIFT: &str = "\
Examples:
  squad-host drift
  squad-host drift --agents .claude/agents --threshold 90
  squad-host drift --agent jared-review --fix";

pub const PLUGIN: &str = "\
Examples:
  squad-host plugin list
  squad-host plugin new house-rules       a crate to start from
  squad-host plugin add house_rules.wasm  use what it built";

pub const MODELS: &str = "\
Examples:
  squad-host models
  squad-host models --provider anthropic --provider openai";

pub const METRICS: &str = "\
Examples:
  squad-host metrics --period week
  squad-host metrics ~/code --json  every project below that folder";

pub const REPORT: &str = "\
Examples:
  squad-host report                          the last 30 days
  squad-host report ~/code --period quarter  every project below that folder";

pub const TRUST: &str = "\
Examples:
  squad-host trust           once you have read the repository's settings
  squad-host trust --revoke";

pub const LEARNINGS: &str = "\
Examples:
  squad-host learnings --dry-run  see what the pattern library would gain
  squad-host learnings ~/code --min-projects 3";

pub const SCHEMA: &str = "\
Examples:
  squad-host schema settings > config.schema.json
  squad-host schema verdict";

pub const COMPLETIONS: &str = "\
Examples:
  eval \"$(squad-host completions bash)\"  in ~/.bashrc
  eval \"$(squad-host completions zsh)\"   in ~/.zshrc, after compinit
  squad-host completions fish > squad-host.fish";

pub const MAN: &str = "\
Examples:
  squad-host man ~/.local/share/man/man1";
