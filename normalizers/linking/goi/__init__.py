"""The default method: candidates from many sources, ordered by a small learned network.

documents -> queries -> retrieval (index, habits, memory) -> features -> network -> explanation
"""
