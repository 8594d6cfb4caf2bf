"""One training loop and one feature cache, and a module for each model that `accelerate launch -m` can run."""
