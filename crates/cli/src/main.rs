//! The `machvive` command: lists, calls and replays the WebMCP tools of any page.

mod browser;
mod output;
mod tools;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::output::{Output, Verdict};

/// List, call, replay and audit the WebMCP tools of any page.
#[derive(Parser)]
#[command(
    name = "machvive",
    version,
    after_help = "Exit status: 0 fine; 1 differences or errors found; 2 could not run."
)]
struct Cli {
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List a page's tools
    Tools(tools::Args),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let output = Output { json: cli.json };
    let verdict = match cli.command {
        Command::Tools(args) => tools::run(args, output),
    };
    match verdict {
        Ok(Verdict::Fine) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(1),
        Err(error) => {
            output.error(&error);
            ExitCode::from(2)
        }
    }
}
