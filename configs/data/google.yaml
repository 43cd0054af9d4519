defaults: [pairs, _self_]
name: google
train: ${data_root}/compression/google/train.jsonl
dev: ${data_root}/compression/google/dev.jsonl
test: ${data_root}/compression/google/test.jsonl
origin: >-
  Google's corpus (Filippova and Altun 2013) is at
  github.com/google-research-datasets/sentence-compression;
  to read it as published, give data=google_published data.folder=FOLDER.
