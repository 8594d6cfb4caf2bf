"""From a mesh or point cloud to a program shape: orientation, first guess, refinement and search."""
