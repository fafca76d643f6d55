"""The seeded profile search: queries in, hits to target families out."""
