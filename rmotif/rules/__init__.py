"""Association rules from InterPro entries and motifs to EC numbers."""
