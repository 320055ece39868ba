"""The diffusion model: encoding, network, noise and sampler."""
