//! Drives real editors. This side installs them and sets the stage; the steps and their assertions
//! are in each client's `e2e` folder, in the client's own language.

mod model;
pub mod neovim;
pub mod stage;
pub mod vscode;
