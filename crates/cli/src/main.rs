//! The `machvive` command: lists, calls and replays the WebMCP tools of any page.

mod audit;
mod browser;
mod call;
mod clock;
mod dev;
mod export;
mod files;
mod generate;
mod masking;
mod mcp;
mod open;
mod options;
mod output;
mod recording;
mod replay;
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
    /// Call one of a page's tools
    Call(call::Args),
    /// Replay recordings on a site, and show which step changed
    Replay(replay::Args),
    /// Write a recording as a bug report, to standard output
    Export(export::Args),
    /// Check a page's tools, a recording, or a file of descriptors
    Audit(audit::Args),
    /// Open a page in a window with the inspector and the call log, whatever the page's own code
    Open(open::Args),
    /// Serve a page's tools to a coding agent, over MCP on standard input and output
    Mcp(mcp::Args),
    /// Write tool modules from an OpenAPI document
    Generate(generate::Args),
    /// Open a dashboard for the tools of an OpenAPI document
    Dev(dev::Args),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let output = Output { json: cli.json && !matches!(cli.command, Command::Mcp(_)) };
    let verdict = match cli.command {
        Command::Tools(args) => tools::run(args, output),
        Command::Call(args) => call::run(args, output),
        Command::Replay(args) => replay::run(args, output),
        Command::Export(args) => export::run(args, output),
        Command::Audit(args) => audit::run(args, output),
        Command::Open(args) => open::run(args, output),
        Command::Mcp(args) => mcp::run(args),
        Command::Generate(args) => generate::run(args, output),
        Command::Dev(args) => dev::run(args, output),
    };
    match verdict {
        Ok(Verdict::Fine) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(1),
        Ok(Verdict::Incomplete) => ExitCode::from(2),
        Err(error) => {
            output.error(&error);
            ExitCode::from(2)
        }
    }
}
