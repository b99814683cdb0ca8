"""What to notice in each chart: plain sentences, computed from the numbers that it draws."""
