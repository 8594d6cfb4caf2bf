"""The cards ship with the package, as `shapewalk_hf.model_cards`, so that `shapewalk push` can upload them."""
