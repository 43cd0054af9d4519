# Knight and Marcu 2000.
kind: noisy_channel
alignment: top_down  # or bottom_up
rerank: 10  # at a given length, the word bigram model chooses among this many cuts
length_tolerance: 0.05
