"""The verdict on the open message, its bars, and the evidence that adds up to them."""
