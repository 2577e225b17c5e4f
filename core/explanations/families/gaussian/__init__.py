"""What the Gaussian models say."""
