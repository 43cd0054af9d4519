# Your own pairs. Give `path` to have them split, or give the splits.
# Each is a file, a folder, a list of files, or
# {path: ..., limit: ROWS, skip: ROWS, sample: ROWS}.
name: pairs
path: null
train: null
dev: null
test: null
split: [0.8, 0.1, 0.1]  # train, dev and test, as shares or as numbers of pairs
seed: 0  # of the split
limit: null  # the most pairs to use from each split
trees: null  # bracketed trees to use in place of the parser's
origin: Give data.path=FILE, or data.train, data.dev and data.test.
