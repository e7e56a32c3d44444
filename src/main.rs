//! The `strew` command line.

mod commands;
mod show;

use clap::{ArgAction, Parser};
use commands::Command;
use show::Console;
use std::process::ExitCode;

/// Jobs allocate and free large buffers on several threads, which the system allocator returns to the kernel each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Dresses game worlds with props that lie as gravity would leave them.
#[derive(Parser)]
#[command(version, after_help = "Exit codes: 0 clean, 1 a fault was found or a target missed, 2 could not run.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print results as JSON, one line each
    #[arg(long, global = true)]
    json: bool,
    /// Log each step; twice for timings, three times for every job
    #[arg(short, long, global = true, action = ArgAction::Count)]
    verbose: u8,
    /// How many threads to use [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let console = Console::new(cli.json, cli.verbose);
    let threads = rayon::ThreadPoolBuilder::new().num_threads(cli.jobs.map_or(0, usize::from));
    let is_clean = match threads.build_global() {
        Ok(()) => cli.command.run(&console).and_then(|is_clean| Ok(console.check_delivered().map(|()| is_clean)?)),
        Err(error) => {
            Err(strew_model::Code::System.error(format!("cannot start threads: {error}")).help("lower --jobs").into())
        }
    };
    match is_clean {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(failure) => {
            console.failure(&failure);
            ExitCode::from(2)
        }
    }
}
