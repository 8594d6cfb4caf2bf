"""`shapewalk studio`: a Gradio page round the editors and the dataset."""
