"""The approximation: a normal posterior for the latent values, averaged over the hyperparameters."""
