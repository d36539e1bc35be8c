"""The parts of `arex-eval bench commands`."""
