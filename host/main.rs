fn main() -> std::process::ExitCode {
    squad_host::cli::main()
}
