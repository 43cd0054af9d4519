# @package _global_
# The parser, and the dense features that the compressor reads from the same encoder.
task: encoder
encoder:
  pretrained: sentence-transformers/all-MiniLM-L6-v2
  teacher_trees: ${data_root}/trees/teacher.trees  # made by scripts/teacher_trees.py
  trees:
    - path: ${data_root}/trees/masc.trees.gz
    - path: ${data_root}/trees/gum_open_train.trees.gz
    - {path: "${data_root}/trees/craft.trees.gz", limit: 3000, max_words: 32}
    - path: ${encoder.teacher_trees}
  dev_trees:
    - path: ${data_root}/trees/gum_open_dev.trees.gz
  bulk_pairs: ["${data_root}/compression/google/train_large.jsonl.gz"]
  clean_pairs: ["${data_root}/compression/google/train.jsonl"]
  light_pairs:  # these teach what to keep at a given ratio, but not how much
    - ${data_root}/compression/legal/all.jsonl
    - examples/pairs/light_edits.tsv
  dev_pairs: ["${data_root}/compression/google/dev.jsonl"]
  tree_words: 280  # words of trees in a step
  pair_words: 800  # words of pairs in a step
  clean_steps: 1700  # the last steps, in which half of the pairs are clean ones
  parsing_weight: 0.2
  caseless: 0.25  # the share of trees seen in lower case
  dropout: 0.1
  head_rate: 1.0e-3
  bfloat16: true  # 3.5 times faster on a processor that has it, and slower on one that has not
trainer:
  steps: 12000
  rate: 2.5e-4
  warmup: 0.02
  decay: 0.6
  evaluate_every: 1500
  save_every: 250
  patience: 100
