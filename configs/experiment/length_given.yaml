# @package _global_
# Unno et al.'s first experiment: each system cuts to the reference's length.
defaults:
  - /model@systems.noisy_channel: noisy_channel
  - /model@systems.maxent_top_down: maxent_top_down
  - /model@systems.maxent_bottom_up: maxent
  - _self_

task: length_given
guards: false
