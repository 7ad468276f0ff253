"""What can be trained: one file a model, one training loop, one saved format, and `Scorer`."""
