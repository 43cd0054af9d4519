# @package _global_
# From the paper's model to the default one, a step at a time. Each is trained on `data`.
defaults:
  - /model@systems.paper_features: maxent
  - /model@systems.dense_features: dense
  - /model@systems.whole_tree: dense
  - /data@unseen: written
  - _self_

task: ablation
systems:
  dense_features:
    local: true
