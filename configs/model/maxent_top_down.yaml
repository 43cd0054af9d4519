defaults: [maxent, _self_]
alignment: top_down
