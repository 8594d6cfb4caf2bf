"""The DGCNN that reads program parameters off a point cloud."""
