seed: 0
device: cpu  # cuda, cuda:1, ...
epochs: 5
min_steps: 200  # a small corpus gets more epochs
batch_size: 64
rate: 0.02
warmup: 0.02  # shares of the steps
decay: 0.7
save_every: 100  # steps between saves that a killed run resumes from
patience: 4  # evaluations without a gain before stopping
