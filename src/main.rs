//! The `ladders` command.

fn main() -> std::process::ExitCode {
    ladders::cli::main()
}
