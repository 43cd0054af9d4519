defaults: [pairs, _self_]
name: legal
path: ${data_root}/compression/legal/all.jsonl
origin: >-
  The legal corpus is at github.com/richardbatstone/legal_language_compression;
  give its pairs as data.path=FILE.
