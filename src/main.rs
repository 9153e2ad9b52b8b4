fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    keep_freed_memory();
    foxconv::cli::run()
}

/// A conversion fills and frees one large buffer after another. glibc would hand each back to the kernel, which then
/// has to clear fresh pages for the next.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn keep_freed_memory() {
    const LARGEST_KEPT: libc::c_int = 16 << 20;
    // SAFETY: no other thread has started, and these only set two of the allocator's numbers.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGEST_KEPT);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 4 * LARGEST_KEPT);
    }
}
