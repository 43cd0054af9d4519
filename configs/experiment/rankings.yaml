# @package _global_
# evaluate.py: Lead, TF-IDF, χ² n-grams and χ² patterns at each length (Hirao et al., table 6).
defaults:
  - /clusters: news

task: rankings
background: clusters  # the corpus's other clusters; or shipped, or the folder of an index
sample: null  # clusters of each corpus
