"""An autoencoder that decodes whole parts, so that slats and arms come out sharp."""
