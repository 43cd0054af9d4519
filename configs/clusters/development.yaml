# Corpora of clusters with written references, each with the budget in words that it is scored at.
multiling: {path: "${data_root}/clusters/multiling.jsonl", words: 250}
multiling_100: {path: "${data_root}/clusters/multiling.jsonl", words: 100}
multinews: {path: "${data_root}/clusters/multinews.jsonl", words: 250}
neus_dev: {path: "${data_root}/clusters/neus_dev.jsonl", words: 70}
opinosis: {path: "${data_root}/clusters/opinosis.jsonl", words: 25}
reviews: {path: "${data_root}/clusters/reviews.jsonl", words: 55}
