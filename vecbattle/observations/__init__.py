"""The layouts of observations, and the encoders that write them."""
