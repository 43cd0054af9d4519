xquad: {path: "${data_root}/clusters/xquad.jsonl.gz", words: 50}
