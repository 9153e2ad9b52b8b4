/// A conversion fills and frees one large buffer after another. glibc would hand each back to the kernel, which then
/// has to clear fresh pages for the next, one small page at a time.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    foxconv::cli::run()
}
