"""A reconstruction of ShapeScaffolder: from a text graph to a hierarchy of coloured implicit parts."""
