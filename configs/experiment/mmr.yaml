# @package _global_
# evaluate.py: MMR with cosine and with the ESK as α falls (Hirao et al., figure 2 and table 7).
defaults:
  - rankings
  - _self_

task: mmr
