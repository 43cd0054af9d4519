# Unno et al. 2006: the paper's features, normalised node by node, with bottom-up alignment.
kind: maxent
alignment: bottom_up  # or top_down
dense: false  # also read the encoder's features
local: true  # false normalises over the whole tree
l2: 12.0  # the precision of the Gaussian prior on each weight
length_tolerance: 0.05  # how far the tuned compression ratio may lie from that of the dev pairs
