"""The figures of Kangkachit and Waiyamai, BIOINFORMATICS 2012, pages 326-330."""

from typing import NamedTuple


class Quality(NamedTuple):
    precision: float
    recall: float
    f: float


class Row(NamedTuple):
    coverage_percent: float
    svm: Quality
    tree: Quality


ENZYMES = 22_637
ECS = 237
SHARE_WITH_SITES = 0.0494
SITE_GROUPS = 291

BASELINE = "Baseline"
BINARY = "Binary lattice"
BINARY_ALIGNED = "Binary lattice, aligned"
FUZZY = "Fuzzy lattice"
MATRICES = ("BLOSUM62", "BLOSUM80", "PAM30", "PAM70", "PAM250")

TABLE_1 = {
    BASELINE: Row(91.91, Quality(0.713, 0.675, 0.662), Quality(0.684, 0.670, 0.660)),
    "BLOSUM62": Row(94.55, Quality(0.745, 0.709, 0.699), Quality(0.675, 0.672, 0.662)),
    "BLOSUM80": Row(93.80, Quality(0.742, 0.700, 0.691), Quality(0.686, 0.675, 0.666)),
    "PAM30": Row(95.43, Quality(0.720, 0.683, 0.705), Quality(0.687, 0.677, 0.661)),
    "PAM70": Row(94.33, Quality(0.735, 0.698, 0.689), Quality(0.668, 0.664, 0.654)),
    "PAM250": Row(94.35, Quality(0.743, 0.708, 0.699), Quality(0.684, 0.676, 0.667)),
    BINARY: Row(64.84, Quality(0.615, 0.549, 0.590), Quality(0.609, 0.545, 0.586)),
    BINARY_ALIGNED: Row(91.81, Quality(0.722, 0.684, 0.672), Quality(0.691, 0.676, 0.660)),
    FUZZY: Row(98.02, Quality(0.766, 0.751, 0.746), Quality(0.646, 0.646, 0.635)),
}
