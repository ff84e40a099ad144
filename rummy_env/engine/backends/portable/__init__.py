"""The same kernels as WebAssembly or an object file, to run where there is no Python."""
