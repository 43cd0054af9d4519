# @package _global_
# Unno et al.'s third experiment: scores at the reference's length against the training pairs.
defaults:
  - /model@systems.maxent_bottom_up: maxent
  - _self_

task: learning_curve
guards: false
sizes: [25, 50, 100, 200, 400, 800, 1600, 3200]  # those that the corpus has, then all of it
