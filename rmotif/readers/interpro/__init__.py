"""InterPro hits, from InterProScan's formats and from protein2ipr."""
