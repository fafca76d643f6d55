"""The lists that name and relate EC numbers and InterPro entries."""
