# @package _global_
# Unno et al.'s second experiment: scores against the compression ratio, as alpha varies.
defaults: [length_given, _self_]

task: alpha_sweep
alphas: [-6.0, -3.0, -2.0, -1.5, -1.25, -1.0, -0.8, -0.6, -0.5, -0.4, -0.3, -0.2, -0.1, 0.0,
         0.15, 0.3, 0.5, 0.75, 1.0, 2.0]
