# The shipped model: the paper's features and the encoder's, normalised over the whole tree.
defaults: [maxent, _self_]
dense: true
local: false
l2: 16.0
