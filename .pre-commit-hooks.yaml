- id: throttlelint
  name: throttlelint
  description: Audit Veeam traffic rules. Name the site's files or folder in `args`.
  entry: throttlelint lint
  language: python
  # A site is all of its files together, whichever of them changed.
  pass_filenames: false
  files: \.(ya?ml|json|csv|xlsx|clixml|xml|txt)$
  args: [rules]
