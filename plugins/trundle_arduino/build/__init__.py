"""From a sketch's files to WebAssembly."""
