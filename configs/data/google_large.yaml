# data=google with a sample of the corpus's large training files, in their lower-cased copy.
# The clean rows are listed twice, which doubles their weight.
defaults: [google, _self_]
name: google_large
train:
  - ${data_root}/compression/google/train.jsonl
  - ${data_root}/compression/google/train.jsonl
  - {path: "${data_root}/compression/google/train_large.jsonl.gz", sample: 30000}
