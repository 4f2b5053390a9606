//! The command line. Each subcommand is a file in `commands/`, and each group of flags a file in `options/`.

mod commands;
mod job;
mod options;
mod shot;
mod terminal;
#[cfg(feature = "view")]
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

const EXAMPLES: &str = "\
Examples:
  steradian render                  Render the built-in scene
  steradian render model.glb        Frame it, light it, and write model.png
  steradian info model.glb          List its cameras, variants and animations
  steradian help render             Show every flag, with more examples";

/// A path tracer that proves its images right.
#[derive(Parser)]
#[command(name = "steradian", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    hush_mesa();
    let parser =
        Arguments::command().mut_subcommands(|command| command.mut_args(options::values::allow_negative));
    let outcome = match parser.try_get_matches().and_then(|matches| Arguments::from_arg_matches(&matches)) {
        Ok(arguments) => arguments.command.run(),
        Err(error) => Err(terminal::usage_error(error)),
    };
    outcome.unwrap_or_else(|error| terminal::fail(&error))
}

/// Without a desktop, Mesa's layer for ordering GPUs prints errors about Wayland. Adapters are ordered here anyway.
#[allow(unsafe_code, reason = "the layer listens only to the environment")]
fn hush_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
