"""Train a model: `python train.py data=google model=maxent`. See docs/training.md."""

from sumcomp.training.main import main

if __name__ == "__main__":
    main()
