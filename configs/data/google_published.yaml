# The files as Google publishes them, cut as data=google is: the first 1,000 rows are the test set.
defaults: [pairs, _self_]
name: google_published
folder: ${data_root}/sentence-compression/data
train: {path: "${data.folder}/comp-data.eval.json.gz", skip: 1000, limit: 7000}
dev: {path: "${data.folder}/comp-data.eval.json.gz", skip: 8000, limit: 1000}
test: {path: "${data.folder}/comp-data.eval.json.gz", limit: 1000}
origin: >-
  Clone github.com/google-research-datasets/sentence-compression
  and give its data folder as data.folder=FOLDER.
