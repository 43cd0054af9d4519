# Settings that train.yaml and evaluate.yaml share.
data_root: ${oc.env:SUMCOMP_DATA,data}
checkpoint: null  # a run folder; null is the shipped checkpoint
parser: null  # bundled, benepar, or benepar:NAME_OR_FOLDER; evaluation defaults to the run's own
cache: ${oc.env:SUMCOMP_CACHE,outputs/cache}  # a folder for parses; null keeps none

hydra:
  run:
    dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S}-${task}
  job_logging:
    formatters:
      simple:
        format: "%(asctime)s %(message)s"
        datefmt: "%H:%M:%S"
    handlers:
      console:
        stream: ext://sys.stderr
