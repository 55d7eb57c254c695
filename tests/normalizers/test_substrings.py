import random

from normalizers import substrings


def test_the_index_finds_what_a_scan_finds(monkeypatch):
    monkeypatch.setattr(substrings, "SHARD_KEYS", 50)
    chance = random.Random(1)

    def word(shortest, longest):
        # 𠮷 and ஷ share the low half of their code points.
        return "".join(chance.choices("ab肺癌𠮷ஷ", k=chance.randint(shortest, longest)))

    keys = [word(0, 8) for _ in range(301)]
    index = substrings.Substrings(keys)
    for _ in range(500):
        words = [word(1, 3) for _ in range(chance.randint(1, 3))]
        assert list(index.containing(*words)) == [
            i for i, key in enumerate(keys) if all(w in key for w in words)
        ]
