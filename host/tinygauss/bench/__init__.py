"""What the samplers cost: time, memory and tries, beside documented figures and other libraries."""
