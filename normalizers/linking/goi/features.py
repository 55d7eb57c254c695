"""Describing each pair of query and candidate by numbers, which are the same for every language."""

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import LCSseq, Levenshtein, Postfix, Prefix

from normalizers.linking.goi import grams
from normalizers.linking.goi.batch import FAR, Batch
from normalizers.linking.goi.knowledge import Knowledge
from normalizers.linking.goi.retrieval import Pairs
from normalizers.linking.goi.sparse import row_sums, rows_of, sample, unit_sum, with_values

Features = dict[str, np.ndarray]

# These are also given as the distance to the best of the query's candidates.
CONTESTED = """
    topic cosine rewritten subsequence kept sound variant context spotted other_mention supplied_sentence fit
    terms_nearest terms_core terms_within terms_centre terms_pointed terms_sound_centre shipped_nearest
    gold_nearest gold_same gold_pointed gold_sentence
"""
# These also vote for the candidate's family.
FAMILY_VOTERS = "topic name spotted other_mention shipped_votes terms_votes gold_votes gold_scene_votes"
WINDOW = 10


def describe(batch: Batch, knowledge: Knowledge, pairs: Pairs) -> Features:
    index, rows, concepts = batch.index, pairs.rows, pairs.concepts
    features = {name: sample(signal, rows, concepts) for name, signal in pairs.signals.items()}
    for name in FAMILY_VOTERS.split():
        signal = pairs.signals[name]
        votes = (
            unit_sum(with_values(signal, signal.data**4) if name == "name" else signal, 0.05) @ index.families
        )
        features[f"{name}_family"] = sample(votes, rows, index.family[concepts])
    features |= {name: trait[concepts] for name, trait in index.traits.items()}
    features |= {
        "is_synonym": pairs.entries != concepts,
        "terms_frequency": knowledge.terms.frequency[concepts],
        "gold_frequency": knowledge.gold.frequency[concepts],
        "gold_spread": knowledge.gold.spread[concepts],
        "terms_size": np.full(len(rows), knowledge.terms.size / 5),
        "gold_size": np.full(len(rows), knowledge.gold.size / 5),
    }
    features |= _spelling(batch, pairs) | _grams(batch, knowledge, pairs)
    features |= {name: values[rows] for name, values in _query(batch).items()}
    starts = pairs.starts
    for name in CONTESTED.split():
        features[f"{name}_behind"] = np.maximum.reduceat(features[name], starts)[rows] - features[name]
    return features


def _query(batch: Batch) -> Features:
    units = batch.grams.data * grams.is_unit(batch.grams.indices)
    unknown = row_sums(batch.grams, units * (batch.index.entry_counts[batch.grams.indices] == 0))
    return {
        "has_context": batch.has_context,
        "query_units": np.log1p(row_sums(batch.grams, units)),
        "unknown_share": unknown / (row_sums(batch.grams, units) + 0.1),
        "is_latin": np.array([text.isascii() for text in batch.texts]),
        "is_defined": np.array([bool(q.expansion and q.expansion.defined) for q in batch.queries]),
    }


def _spelling(batch: Batch, pairs: Pairs) -> Features:
    texts = np.array(batch.texts, object)[pairs.rows].tolist()
    names = batch.index.texts[pairs.entries].tolist()
    length = np.fromiter(map(len, batch.texts), np.float32)[pairs.rows] + 1e-3
    name_length = batch.index.lengths[pairs.entries] + 1e-3
    common, edits, ending, beginning = (
        process.cpdist(texts, names, scorer=scorer, dtype=np.float32)
        for scorer in (LCSseq.similarity, Levenshtein.distance, Postfix.similarity, Prefix.similarity)
    )
    shorter = np.minimum(length, name_length)
    return {
        "exact": edits == 0,
        "edits": edits / np.maximum(length, name_length),
        "subsequence": 2 * common / (length + name_length),
        "name_within": common >= np.floor(name_length),
        "query_within": common >= np.floor(length),
        "same_ending": ending / shorter,
        "same_last": ending > 0,
        "same_beginning": beginning / shorter,
        "length_ratio": np.log((name_length + 1) / (length + 1)),
    }


def _grams(batch: Batch, knowledge: Knowledge, pairs: Pairs) -> Features:
    """Sums over the entry's grams: which of them the query has, habit expects, or the scene supplies."""
    index, habits, count = batch.index, knowledge.habits, len(pairs.rows)
    entries = index.vectors[pairs.entries]
    pair, gram = rows_of(entries), entries.indices
    row = pairs.rows[pair]
    in_query = sample(batch.vectors, row, gram)
    features: Features = {"cosine": np.bincount(pair, in_query * entries.data, count)}

    # Triples have served the cosine; from here on they would only repeat what units and pairs say.
    keep = gram & 3 != grams.TRIPLE
    pair, gram, row, shared = pair[keep], gram[keep], row[keep], in_query[keep] > 0
    unit, rarity = grams.is_unit(gram), index.rarity[gram]
    unit_mass = index.unit_mass[pairs.entries] + 1e-3
    pair_mass = np.bincount(pair, rarity * ~unit, count) + 0.1
    own = batch.grams.indices
    own_rarity = index.rarity[own] * grams.is_unit(own)
    query_mass = row_sums(batch.grams, own_rarity)[pairs.rows] + 1e-3
    query_cost = row_sums(batch.grams, own_rarity * habits.drop_cost[own])[pairs.rows]
    shared_mass = np.bincount(pair, rarity * (unit & shared), count)
    kept_cost = np.bincount(pair, rarity * habits.drop_cost[gram] * (unit & shared), count)
    popularity = np.full(count, 8, np.float32)
    np.minimum.at(popularity, pair, habits.popularity[gram])
    features |= {
        "name_mass": np.log1p(unit_mass),
        "name_covered": shared_mass / unit_mass,
        "pairs_covered": np.bincount(pair, rarity * (~unit & shared), count) / pair_mass,
        "query_covered": shared_mass / query_mass,
        "kept": kept_cost / (query_cost + 1e-3),
        "dropped": np.log1p(np.maximum(query_cost - kept_cost, 0)),
        "popularity": popularity / 3,
    }

    pair, gram, row, unit, rarity = (values[~shared] for values in (pair, gram, row, unit, rarity))
    expected = sample(pairs.expected, row, gram)
    distance, in_sentence, times = np.full(len(row), FAR), np.zeros(len(row), bool), np.zeros(len(row))
    placed = batch.has_context[row]
    distance[placed], in_sentence[placed], times[placed] = batch.locate(row[placed], gram[placed])
    in_scene = distance < FAR
    units, joints = rarity * unit, rarity * ~unit
    cost = units * habits.add_cost[gram] * (1 - expected)

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(pair, values, count)

    added, added_joints = total(units) + 0.05, total(joints) + 0.05
    worst, fewest = np.zeros(count, np.float32), np.full(count, 20.0)
    np.maximum.at(worst, pair, cost * ~in_scene)
    least_expected = np.ones(count, np.float32)
    np.minimum.at(least_expected, pair[unit], expected[unit])
    np.minimum.at(fewest, pair, times)
    features |= {
        "least_expected": least_expected,
        "added": np.log1p(added),
        "add_cost": np.log1p(total(cost)),
        "expected": total(units * expected) / added,
        "expected_pairs": total(joints * expected) / added_joints,
        "unsupplied": np.log1p(total(cost * ~in_scene)),
        "unsupplied_worst": worst,
        "unsupplied_sentence": np.log1p(total(cost * ~in_sentence)),
        "supplied_window": np.log1p(total(units * (distance <= WINDOW))),
        "supplied_sentence": np.log1p(total(units * in_sentence)),
        "supplied_scene": np.log1p(total(units * in_scene)),
        "supplied_near": total(units * np.exp(-distance / 80)) / added,
        "supplied_often": total(units * np.log1p(times)) / added,
        "pairs_sentence": total(joints * in_sentence) / added_joints,
        "pairs_scene": total(joints * in_scene) / added_joints,
        "pairs_supplied": np.log1p(total(joints * in_scene)),
        "pairs_unsupplied": np.log1p(total(joints * ~in_scene * (1 - expected))),
        "repeated": np.log1p(fewest % 20),
    }
    features["fit"] = -features["dropped"] - features["unsupplied"]
    return features
