"""The methods. Each is one object that makes a certified vote from a trained run."""
