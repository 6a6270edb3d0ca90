# Builds for this machine with its own compiler, where the dependencies are to be linked in statically.
