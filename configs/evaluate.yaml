defaults:
  - common
  - data: google
  - trainer: default  # for the experiments that train
  - _self_
  - experiment: null

task: compression
device: ${trainer.device}
seed: 0  # of the bootstrap
resamples: 1000

split: test  # train, dev, test or all
length: natural  # or reference: the reference's length is the budget
guards: true
input: tokens  # or source, raw_source: that field goes through all of `sumcomp compress`
outputs: null  # a file of any system's outputs, scored in place of the checkpoint
baseline: null  # a run folder or a file of outputs, for a paired test

trees: ${data_root}/trees/wsj_check.trees.gz  # for task=parser
