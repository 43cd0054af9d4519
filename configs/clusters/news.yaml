multiling: {path: "${data_root}/clusters/multiling.jsonl", words: 250}
multinews: {path: "${data_root}/clusters/multinews.jsonl", words: 250}
