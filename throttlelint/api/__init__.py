"""The functions of the library: they read options as people write them, and call the engine."""
