"""The figures of Chiu et al., BMC Bioinformatics 2006, per clade in the order of PAPER_CLADES."""

from typing import NamedTuple


class Accuracy(NamedTuple):
    """Percentages."""

    precision: tuple[int, ...]
    confidence: tuple[int, ...]
    coverage: tuple[int, ...]


class Candidate(NamedTuple):
    protein_id: str
    ec: str
    lift: float


TRAINING_PROTEINS = (3251, 7522, 3666, 1791, 4502)
TRAINING_ENTRIES = (657, 784, 823, 589, 551)
TEST_PROTEINS = (3440, 10226, 1759, 1551, 5022)
TEST_ENTRIES = (777, 1054, 491, 212, 507)

RULES = (624, 607, 920, 1096, 428)
RULE_ECS = (254, 229, 167, 168, 153)
MULTIPLE_DOMAIN_PERCENT = (40, 43, 69, 72, 42)

OWN_CLADE = Accuracy((71, 76, 87, 88, 77), (69, 74, 85, 85, 75), (43, 38, 60, 54, 56))
CROSS_REFERENCES = Accuracy((52, 51, 56, 47, 64), (48, 50, 52, 41, 62), (23, 24, 26, 20, 47))
SINGLE_DOMAIN = Accuracy((68, 71, 87, 85, 77), (65, 70, 85, 82, 75), (31, 28, 48, 41, 46))
MULTIPLE_DOMAIN = Accuracy((79, 87, 87, 97, 76), (75, 85, 82, 93, 72), (12, 10, 11, 13, 10))

# Table 5: a row per test set, a column per rule set.
CROSS_PRECISION = (
    (71, 72, 59, 46, 52),
    (68, 76, 61, 43, 51),
    (72, 69, 87, 79, 66),
    (66, 43, 74, 88, 68),
    (52, 65, 60, 64, 77),
)
CROSS_CONFIDENCE = (
    (69, 69, 56, 42, 48),
    (67, 74, 59, 41, 49),
    (68, 65, 85, 76, 62),
    (61, 38, 72, 85, 65),
    (50, 62, 58, 62, 75),
)

FUNGAL_NON_ENZYMES = 5085
FUNGAL_MATCHES = 88
_URE2 = ("Q6BM74", "Q7LLZ8", "Q8NJR4", "Q8NJR5", "Q96WL3", "Q96X43", "Q96X44")
CANDIDATES = (
    Candidate("P38811", "2.7.1.137", 523.71),
    *(Candidate(name, "2.5.1.18", 523.71) for name in ("P23202", "Q00717", *_URE2)),
    Candidate("P43589", "3.1.2.15", 122.2),
    *(Candidate(name, "3.4.24.64", 192.95) for name in ("O42908", "Q10068", "Q12496")),
    Candidate("P39994", "4.1.1.1", 261.86),
    Candidate("P43546", "1.1.1.-", 112.42),
    Candidate("P38169", "1.14.99.7", 523.71),
    *(Candidate(name, "1.15.1.1", 107.82) for name in ("P10662", "P47141")),
    Candidate("P53109", "1.16.1.7", 407.33),
    Candidate("P36168", "1.2.1.3", 174.57),
    Candidate("P38992", "1.3.3.-", 305.5),
    Candidate("P36168", "1.5.1.12", 174.57),
    *(Candidate(name, "1.8.1.9", 111.09) for name in ("P40215", "P52923")),
    *(Candidate(name, "2.1.1.-", 203.67) for name in ("P14908", "P87250")),
)
