# @package _global_
# evaluate.py: how often a summary keeps the answer to its query. The peers need their extra.
defaults:
  - /clusters: xquad

task: summaries
table: questions
needs: [query, answer]
sample: null  # questions
systems: [sumcomp, no-compress, BM25, LLMLingua-2 small]
