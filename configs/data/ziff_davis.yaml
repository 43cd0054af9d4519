defaults: [pairs, _self_]
name: ziff_davis
split: [527, 263, 264]
origin: >-
  The Ziff-Davis pairs (Knight and Marcu 2000) come from articles licensed by the
  Linguistic Data Consortium (LDC), so sumcomp cannot include them;
  give your copy as data.path=PATH, or use data=written, the nearest open corpus.
