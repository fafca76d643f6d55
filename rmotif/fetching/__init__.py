"""Downloads from UniProt and the vocabularies' servers."""
