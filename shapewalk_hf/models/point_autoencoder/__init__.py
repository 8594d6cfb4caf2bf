"""The PC-AE: a PointNet encoder and a fully connected decoder."""
