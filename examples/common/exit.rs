//! Ending a program with a message for a person.

use std::process::ExitCode;

/// Prints an error and its causes on one line, with no backtrace.
pub fn report(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}
