version: v2
lint:
  use: [STANDARD, COMMENTS]
  ignore: [google] # Vendored.
breaking:
  use: [FILE]
