/// Parsing allocates a node at a time, and this also replaces the C allocator that it uses.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    squad_host::cli::main()
}
