# Paths are relative to the repository's root, where `make generated` runs.
version: v2
inputs:
  - directory: proto
plugins:
  - local: node_modules/.bin/protoc-gen-es
    out: clients/typescript/src/generated
    opt: [target=ts, import_extension=ts, erasable_syntax=true]
    strategy: all
  - local: [node, clients/typescript/scripts/protoc-gen-reference.ts]
    out: docs/clients
    opt: [target=ts]
    strategy: all
