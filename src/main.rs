//! The `cloudmarch` command.

mod cli;
mod viewer;

fn main() -> std::process::ExitCode {
    cli::main()
}
