"""Names and limits that every layer shares. They are apart from the schemas, which need Arrow, a slow import."""

import os

File = str | os.PathLike[str]

REFERENCE = "reference"  # The batch that training reads.
MIN_LENGTH = 20  # Residues; a shorter protein is neither learned from nor annotated.
MIN_DOMAIN = 100  # Residues that an enzyme needs.
LIKE_A_FRAGMENT = "looks like a fragment"  # In the note of an unmarked protein that ends inside its family.
ALL_ORGANISMS = 1  # The root of NCBI's taxonomy.
