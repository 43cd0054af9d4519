# Your own corpus: clusters=own clusters.own.path=FILE.jsonl clusters.own.words=100
own:
  path: ???
  words: 100
