"""3DShape2VecSet: a shape as a set of latent vectors, decoded to occupancy."""
