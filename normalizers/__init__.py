"""Reading, searching and linking clinical terms. A plain library: nothing here imports Django."""
