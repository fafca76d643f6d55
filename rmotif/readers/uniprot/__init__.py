"""UniProt's flat file, XML and JSON. Its TSV is a table like any other."""
