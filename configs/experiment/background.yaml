# @package _global_
# Rebuilds checkpoints/background: copy the run folder's background/ there to ship it.
task: background
backgrounds:
  en:
    sources:
      - ${data_root}/background/en_wikinews.jsonl.gz
      - ${data_root}/background/en_masc.jsonl.gz
      - ${data_root}/background/en_oanc.jsonl.gz
      - ${data_root}/compression/google/train_large.jsonl.gz
    min_word_count: 2
    min_pair_count: 8
  ja:
    sources:
      - ${data_root}/background/ja_wikinews.jsonl.gz
    min_word_count: 2
    min_pair_count: 5
