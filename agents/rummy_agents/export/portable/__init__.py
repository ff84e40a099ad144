"""The engine and a bot for other languages, compiled from the kernels that Python runs.

The `*_calls` modules are what JavaScript and C can call, and `interface` lists them. `module` keeps
them prebuilt as WebAssembly. `javascript` and `c` write the two kinds of export.
"""
