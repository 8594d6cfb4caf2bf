"""From plain words to parameter changes. Imports no torch: the trained reader is passed in."""
