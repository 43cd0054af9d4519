defaults: [pairs, _self_]
name: written
path: ${data_root}/compression/written/all.jsonl
split: [527, 263, 264]
origin: >-
  The written compression corpus is from Clarke and Lapata 2008;
  give its file or folder as data.path=PATH.
