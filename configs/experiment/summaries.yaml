# @package _global_
# evaluate.py: ROUGE beside the baselines and sumy, which needs the peers extra.
defaults:
  - /clusters: development

task: summaries
table: summaries
needs: [references]
sample: null  # clusters of each corpus
systems: [sumcomp, no-compress, lead, patterns, LexRank, TextRank, LSA, SumBasic]
