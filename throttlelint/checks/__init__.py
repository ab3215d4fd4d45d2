"""The lint checks: one small module each, whose docstring is its page in the manual."""
