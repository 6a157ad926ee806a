# Each build writes the options for this machine there, with the paths of DOCA's headers.
CompileFlags:
  CompilationDatabase: target/clangd
