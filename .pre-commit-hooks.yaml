- id: seamline
  name: Check prose for weak seams
  description: Points at the sentences where a reader will stumble. Add --fail-under N to block a commit.
  entry: seamline check --format lines
  language: python
  types_or: [markdown, plain-text]
  require_serial: true # one process loads the encoders once, and uses every core
  verbose: true # the advice is shown even when the hook passes
