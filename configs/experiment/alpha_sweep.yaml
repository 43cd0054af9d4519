# @package _global_
# Unno et al.'s second experiment: scores against the compression ratio, as alpha varies.
defaults: [length_given, _self_]

task: alpha_sweep
alphas: [-6, -4, -3, -2, -1.5, -1.25, -1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 1, 2]
