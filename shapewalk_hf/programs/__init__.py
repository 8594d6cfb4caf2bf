"""Shape programs: parameter trees, validity, and the categories made of shared parts."""
