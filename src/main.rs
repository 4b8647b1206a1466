//! The `cloudmarch` command.

mod cli;
mod signals;
mod viewer;

fn main() -> std::process::ExitCode {
    cli::main()
}
