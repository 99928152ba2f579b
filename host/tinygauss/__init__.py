"""Fast, verified Gaussian random numbers for microcontrollers."""
