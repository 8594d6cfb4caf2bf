"""The diffusion editor's network and sampler, as diffusers parts."""
