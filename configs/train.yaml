defaults:
  - common
  - data: google
  - model: dense
  - trainer: default
  - _self_
  - experiment: null

task: rewrites
