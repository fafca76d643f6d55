"""The numbers that the classifier sees for each protein and candidate EC number."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rmotif.calling.candidates import candidates_of
from rmotif.calling.labels import Labels
from rmotif.calling.lineages import broad_clades
from rmotif.calling.relatives import KINDS, tally_relatives
from rmotif.kernels.arrays import frozen, sizes_of
from rmotif.motifs.library import Library
from rmotif.motifs.matching import SHIFTS, match_motifs
from rmotif.rules.matching import Matcher
from rmotif.search.alphabet import Sequences
from rmotif.search.hits import Hits

_DOUBTED_RESIDUES = 30  # Added to an alignment as mismatches, since a short one is often identical by chance.


class Scanned(NamedTuple):
    queries: Sequences
    found: Hits
    measures: np.ndarray
    fragments: np.ndarray  # Per query, whether it is known to be only part of a protein.
    fast: bool

    def of(self, wanted: np.ndarray) -> "Scanned":
        """With the hits of only some queries, given as a mask."""
        kept = np.flatnonzero(wanted[self.found.hits["query"]])
        return self._replace(found=self.found.at(kept), measures=self.measures.take(kept))


class Context(NamedTuple):
    """What is known of the queries besides their sequences."""

    matches: pa.Table  # The rules that fired, as MATCHES.
    has_entries: np.ndarray
    lineages: pa.Array | pa.ChunkedArray

    def of(self, wanted: np.ndarray) -> "Context":
        return self._replace(matches=self.matches.filter(wanted[self.matches["row"].to_numpy()]))


class Evidence(NamedTuple):
    candidates: np.ndarray
    match: np.ndarray  # Per candidate, its best row of the matches, or -1.
    features: dict[str, np.ndarray]
    motifs: np.ndarray  # Per candidate, the best motifs in its region.


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.divide(part, np.maximum(whole, 1), dtype=np.float32)


def _log(values: np.ndarray) -> np.ndarray:
    return np.log1p(np.maximum(values, 0), dtype=np.float32)


def _margin(own: np.ndarray, other: np.ndarray) -> np.ndarray:
    return _share(own - other, np.maximum(own, other))


def _padded(values: np.ndarray) -> np.ndarray:
    """With a row of zeros at place -1, which is where a candidate without a hit or a rule points."""
    return np.concatenate((values, np.zeros(1, values.dtype)))


def _spread(rows: np.ndarray, present: np.ndarray) -> np.ndarray:
    """The rows at the present places, and zeros at the others."""
    if present.all():
        return rows
    spread = np.zeros((len(present), *rows.shape[1:]), rows.dtype)
    spread[present] = rows
    return spread


def as_fragments(features: dict[str, np.ndarray], which: np.ndarray) -> dict[str, np.ndarray]:
    """What lies beyond a fragment's ends says nothing against its gene."""
    if not which.any():
        return features
    changed = {
        name: features[name] * ~which
        for name in ("region_cut_off", "too_short", "sites_missed", "active_cut_off", "length_ratio")
    }
    changed |= {
        name: np.where(which, features["reach_covered"], features[name]) for name in ("region_covered", "core_covered")
    }
    return features | changed | {"fragment": which}


class FeatureExtractor:
    """Turns hits, rules and lineage into evidence for one set of labels."""

    def __init__(self, library: Library, families: pa.Table, matcher: Matcher, labels: Labels) -> None:
        self.labels, self._library, self._matcher = labels, library, matcher
        family_labels, count = labels.by_family, len(labels.names)
        family = np.repeat(np.arange(len(families)), np.diff(family_labels.first))
        members = np.diff(library.alignments.first_member)
        self._sizes = frozen(1 + np.log(members, dtype=np.float32))

        clades = np.asarray(pc.list_flatten(families["clades"]))
        self._clades, place, counts = np.unique(np.append(clades, 0), return_inverse=True, return_counts=True)
        commonness = np.argsort(np.argsort(-counts, kind="stable"))
        self._bits = np.where(
            (commonness < 64) & (self._clades > 0), np.uint64(1) << (commonness % 64).astype(np.uint64), 0
        )
        self._family_bits, self._label_bits = np.zeros(len(families) + 1, np.uint64), np.zeros(count, np.uint64)
        owner = np.repeat(np.arange(len(families)), sizes_of(families["clades"]))
        np.bitwise_or.at(self._family_bits, owner, self._bits[place[:-1]])
        np.bitwise_or.at(self._label_bits, family_labels.label, self._family_bits[family])

        self._of_family = {
            "family_members": _padded(_log(members)),
            "family_diversity": _padded(_log(library.columns.diversity - 1)),
            "family_clades": _log(np.bitwise_count(self._family_bits)),
            "family_ecs": _padded(_log(sizes_of(families["ecs"]))),
            "family_width": _padded(_log(families["width"].to_numpy())),
        }
        self._of_label = {
            "ec_families": _log(np.bincount(family_labels.label, minlength=count)),
            "ec_members": _log(np.bincount(family_labels.label, members[family], minlength=count)),
            "ec_clades": _log(np.bitwise_count(self._label_bits)),
        }
        self._families = np.maximum(np.bincount(family_labels.label, minlength=count), 1)
        with_others = np.bincount(family_labels.label, np.diff(family_labels.first)[family] > 1, count)
        self._of_label["ec_with_others"] = _share(with_others, self._families)
        sites = library.sites
        self._active = (np.repeat(library.alignments.first_column[:-1], np.diff(sites.first_site)) + sites.column)[
            sites.active
        ]
        self._widths = _padded(families["width"].to_numpy())
        subclasses = pc.replace_substring_regex(
            labels.names, r"(\.[^.]+)?\.[^.]+$" if labels.partial else r"\.[^.]+$", ""
        )
        self._subclass = subclasses.dictionary_encode().indices.to_numpy()
        self._shortest = np.full(count, np.iinfo(np.int32).max)
        np.minimum.at(self._shortest, family_labels.label, family_labels.end - family_labels.start)
        first_field = np.asarray(pc.utf8_slice_codeunits(labels.names, 0, 1).cast(pa.int8()))
        self._of_label |= {f"class_{number}": first_field == number for number in range(1, 8)}

    @cached_property
    def _best_rule(self) -> np.ndarray:
        best, strongest = np.zeros(len(self.labels.names) + 1, np.float32), self._matcher.strongest
        np.maximum.at(best, self.labels.of(strongest["ec"]), strongest["strength"].to_numpy())
        return best

    def extract(self, scan: Scanned, context: Context) -> Evidence:
        lengths, label_count = np.diff(scan.queries.offsets), max(len(self.labels.names), 1)
        matches = context.matches
        n, confidence = matches["n"].to_numpy(), matches["confidence"].to_numpy()
        strength, row = matches["strength"].to_numpy(), matches["row"].to_numpy().astype(np.int64)
        label = self.labels.of(matches["ec"])
        order = np.lexsort((-strength, label, row))
        order = order[label[order] >= 0]
        keys, first = np.unique(row[order] * label_count + label[order], return_index=True)
        best = order[first]
        named = np.column_stack(np.divmod(keys, label_count))
        candidates = candidates_of(
            scan.found, scan.measures, self.labels.by_family, self._sizes, lengths, scan.fragments, named
        )

        query = candidates["query"]
        wanted = query.astype(np.int64) * label_count + candidates["label"]
        place = np.searchsorted(keys, wanted)
        match = np.where(np.append(keys, -1)[place] == wanted, np.append(best, -1)[place], -1)
        rival = _best_of_others(row[best], strength[best], len(lengths), query, _padded(strength)[match])
        has_entries = context.has_entries[query]
        has_hit = candidates["hit"] >= 0
        regions = scan.found.at(candidates["hit"][has_hit])
        regions.hits["start"], regions.hits["end"] = candidates["start"][has_hit], candidates["end"][has_hit]
        fits, motifs = (_spread(rows, has_hit) for rows in match_motifs(self._library, scan.queries, regions))
        features = self._from_hits(scan, candidates, fits, lengths[query]) | {
            "partial": np.full(len(candidates), self.labels.partial),
            "fast": np.full(len(candidates), scan.fast),
            "fragment": np.zeros(len(candidates), bool),
            "too_short": np.maximum(1 - _share(lengths[query], self._shortest[candidates["label"]]), 0),
            "has_entries": has_entries,
            "rule_strength": _padded(strength)[match],
            "rule_confidence": _padded(confidence)[match],
            "rule_n": _log(_padded(n)[match]),
            "rule_size": _padded(matches["size"].to_numpy())[match],
            "rules": _log(_padded(matches["rules"].to_numpy())[match]),
            "rival_rule": rival,
            "rule_expected": has_entries * (self._best_rule[candidates["label"]] if has_entries.any() else 0),
        }
        family = np.append(scan.found.hits["family"], -1)[candidates["hit"]]
        features |= {name: values[family] for name, values in self._of_family.items()}
        features |= {name: values[candidates["label"]] for name, values in self._of_label.items()}
        features |= self._from_lineage(context, candidates, family) | self._from_siblings(candidates, features["votes"])
        features |= self._from_relatives(scan, candidates, features["region_covered"])
        features["active_cut_off"] = self._active_cut_off(scan, candidates, lengths[query])
        features["length_ratio"] = has_hit * (_log(lengths[query]) - _log(self._widths[family]))
        features["supporter_share"] = _share(candidates["supporters"], self._families[candidates["label"]])
        return Evidence(candidates, match, as_fragments(features, candidates["fragment"] > 0), motifs)

    def _active_cut_off(self, scan: Scanned, c: np.ndarray, length: np.ndarray) -> np.ndarray:
        """The share of the region's active sites that lie beyond the query's ends."""
        is_cut = c["cut_off"] > 0
        c, length = c.compress(is_cut), length[is_cut]
        hit = scan.found.hits.take(c["hit"])
        region = c["region_start"], c["region_start"] + c["region_width"]
        reach = (
            (hit["first_column"] - hit["start"]).clip(*region),
            (hit["end_column"] + length - hit["end"]).clip(*region),
        )
        offset = self._library.alignments.first_column[hit["family"]]
        before, after, first, end = (np.searchsorted(self._active, offset + column) for column in (*region, *reach))
        return _spread(_share(after - before - (end - first), after - before), is_cut)

    def _from_siblings(self, candidates: np.ndarray, votes: np.ndarray) -> dict[str, np.ndarray]:
        """Of the query's other candidates, and of those among them that differ only in the last known field."""
        query = candidates["query"].astype(np.int64)
        group = np.unique(query * len(self._subclass) + self._subclass[candidates["label"]], return_inverse=True)[1]
        return {
            "candidates": _log(np.bincount(query)[query]),
            "siblings": _log(np.bincount(group)[group]),
            "sibling_votes": np.bincount(group, votes)[group] - votes,
        }

    def _from_relatives(self, scan: Scanned, c: np.ndarray, covered: np.ndarray) -> dict[str, np.ndarray]:
        tally = tally_relatives(self._library.relatives, scan.found, self.labels.by_family, c)
        features = {
            "core_covered": (tally["core_covered"] + 0.1 * covered) / (tally["core_votes"] + 0.1),
            "kin": _log(tally["core_votes"] / np.maximum(tally["family_votes"], 1e-6)),
        }
        for name in ("alike", "weaker", "stronger"):
            kin, rivals, decoys = tally[name].T
            votes = kin + rivals + decoys
            features |= {name: _log(votes), f"kin_{name}": (kin + 0.25) / (votes + 0.5)}
            features[f"decoys_{name}"] = decoys / (votes + 0.5)
        for kind, best in zip(KINDS, tally["best"].T, strict=True):
            features[f"over_best_{kind}"] = _margin(c["own_score"], best) * (kind != "kin" or best > 0)
        return features

    def _from_lineage(self, context: Context, candidates: np.ndarray, family: np.ndarray) -> dict[str, np.ndarray]:
        clades = broad_clades(context.lineages)
        place = np.minimum(np.searchsorted(self._clades, clades), len(self._clades) - 1)
        bits = np.bitwise_or.reduce(np.where(self._clades[place] == clades, self._bits[place], 0), axis=1)
        own = bits[candidates["query"]]
        return {
            "has_lineage": own != 0,
            "family_kinship": np.bitwise_count(own & self._family_bits[family]),
            "ec_kinship": np.bitwise_count(own & self._label_bits[candidates["label"]]),
        }

    @staticmethod
    def _from_hits(scan: Scanned, c: np.ndarray, fit: np.ndarray, length: np.ndarray) -> dict[str, np.ndarray]:
        has_hit = c["hit"] >= 0
        found = scan.found.at(c["hit"][has_hit])
        hit, m = _spread(found.hits, has_hit), _spread(scan.measures.take(c["hit"][has_hit]), has_hit)
        score, aligned = hit["score"], m["aligned"]
        nearest = _spread(scan.measures.take(c["nearest"][has_hit]), has_hit)
        return {
            "has_hit": has_hit,
            "nearest_identity": _share(nearest["identical"], nearest["aligned"] + _DOUBTED_RESIDUES),
            "identity_margin": c["own_identity"] - c["rival_identity"],
            "aligned": _log(c["region_aligned"]),
            "composition_bias": _share(fit["shifted_score"], len(SHIFTS) * aligned),
            "rival_score": _log(c["rival_score"]),
            "decoy_score": _log(c["decoy_score"]),
            "own_votes": _log(c["votes"]),
            "score": _log(score),
            "score_per_column": _share(score, aligned),
            "score_of_expected": _share(score, m["expected"]),
            "score_of_best": _share(score, c["protein_score"]),
            "pair_score": _log(c["own_pair"]),
            "pair_per_column": _share(m["pair_score"], aligned),
            "identity": _share(m["identical"], aligned),
            "best_identity": c["own_identity"],
            "region_covered": _share(c["region_aligned"], c["region_width"]),
            "region_cut_off": np.maximum(_share(c["cut_off"], c["region_width"]) - 0.1, 0),
            "reach_covered": np.minimum(_share(c["region_aligned"], c["region_width"] - c["cut_off"]), 1),
            "region_of_hit": _share(c["region_aligned"], aligned),
            "query_covered": _share(hit["end"] - hit["start"], length),
            "query_length": _log(length),
            "gaps": _share(10 * (hit["end_segment"] - hit["first_segment"]), aligned),
            "motifs_found": _share(fit["motifs_found"], fit["motifs"]),
            "motif_score": _share(fit["motif_score"], fit["motif_expected"]),
            "groups_fit": _share(fit["groups_fit"] + 1, fit["groups"] + 2),
            "invariants_fit": _share(fit["invariants_fit"] + 1, fit["invariants"] + 2),
            "sites": _log(fit["sites"]),
            "sites_missed": _share(fit["sites"] - fit["sites_kept"], fit["sites"] + 1),
            "second_score": _share(c["second_score"], score),
            "second_identity": c["second_identity"],
            "rival_margin": _margin(c["own_score"], c["rival_score"]),
            "rival_pair_margin": _margin(c["own_pair"], c["rival_pair"]),
            "rival_identity": c["rival_identity"],
            "decoy_margin": _margin(c["own_score"], c["decoy_score"]),
            "decoy_pair_margin": _margin(c["own_pair"], c["decoy_pair"]),
            "decoy_identity": c["decoy_identity"],
            "margin": np.tanh(5 * _margin(c["own_score"], np.maximum(c["rival_score"], c["decoy_score"]))),
            "pair_margin": np.tanh(5 * _margin(c["own_pair"], np.maximum(c["rival_pair"], c["decoy_pair"]))),
            "density_margin": _share(score, aligned) - c["rival_density"],
            "supporters": _log(c["supporters"]),
            "competitors": _log(c["competitors"]),
            "ahead": _log(c["ahead"]),
            "votes": c["votes"] / np.maximum(c["all_votes"], 1e-6),
            "member_votes": c["member_votes"] / np.maximum(c["all_member_votes"], 1e-6),
        }


def _best_of_others(row: np.ndarray, strength: np.ndarray, rows: int, query: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Per candidate, the strength of its protein's best rule for another label."""
    top_two = np.zeros((rows, 2))
    order = np.lexsort((-strength, row))
    rank = np.arange(len(order)) - np.searchsorted(row[order], row[order])
    top_two[row[order][rank < 2], rank[rank < 2]] = strength[order][rank < 2]
    return np.where(own >= top_two[query, 0], top_two[query, 1], top_two[query, 0])
