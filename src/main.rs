fn main() -> std::process::ExitCode {
    foxconv::cli::run()
}
