# @package _global_
# train.py: fits the default summariser's weights, and writes cross-validated tables.
# Copy the run folder's selection/ to checkpoints/ to ship it.
defaults:
  - /clusters: development
  - /clusters@questions: xquad  # questions=null leaves the query's weights as they are

task: selection
folds: 5
search:  # where the search starts; docs/summarising.md explains each
  word: 0.2
  pattern: 0.1
  sharpness: 1.2
  opening: 0.25
  depth: 0.1
  alpha: 0.9
  paraphrase: 0.2
  commonest: 0.2
  model: 0.45
  shortlist: 600
  salience: 0.5
  doubt: 0.2
  gap: 0.1
  repeated: 0.7
  query_focus: 0.3
  query_cuts: 25.0
alternatives:  # each is tried alone; what guards readability is not left to ROUGE
  word: [0.4]
  pattern: [0.3]
  opening: [0.0, 0.5]
  depth: [0.2]
  alpha: [0.7, 0.97]
  model: [0.2]
evidence: 2.0  # the standard errors of gain in ROUGE for which a setting changes
sample: 25  # clusters of each corpus on which settings are tried
systems: [sumcomp, no-compress, lead, patterns, LexRank, TextRank, LSA, SumBasic]
question_systems: [sumcomp, no-compress, BM25]
