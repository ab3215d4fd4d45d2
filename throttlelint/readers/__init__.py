"""From files to a site: a module for each format, one table reader and one merge."""
