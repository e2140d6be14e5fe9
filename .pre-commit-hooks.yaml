- id: pmm
  name: memory lint
  description: Check the Markdown files that hold an agent's memory.
  entry: pmm lint
  language: python
  pass_filenames: false
  always_run: true
