# @package _global_
# Is each compression entailed by its source? Run with evaluate.py; needs the `peers` extra.
task: entailment
entailment:
  judge: facebook/bart-large-mnli
  systems: [guards, llmlingua]  # or no_guards
  ratio: 0.5
  sentences: 300
  seed: 0
  clusters:
    multiling: {path: "${data_root}/clusters/multiling.jsonl", words: 0}
    multinews: {path: "${data_root}/clusters/multinews.jsonl", words: 0}
    neus_dev: {path: "${data_root}/clusters/neus_dev.jsonl", words: 0}
