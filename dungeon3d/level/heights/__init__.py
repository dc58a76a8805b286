"""Floor and ceiling heights: sectors, halls, open sky and stairs."""
