"""The MLP that edits a latent from text features."""
