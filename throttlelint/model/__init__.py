"""Frozen values: address sets, the week, rates and the site. No I/O."""
