"""Score a model or run an experiment: `python evaluate.py data=google`. See docs/evaluation.md."""

from sumcomp.evaluation.main import main

if __name__ == "__main__":
    main()
