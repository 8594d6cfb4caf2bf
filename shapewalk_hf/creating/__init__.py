"""From a description to a shape: by the programs, or by the network."""
