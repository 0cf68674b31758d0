"""Keeps the posts and docs in step with the source, the programs and the benchmark."""
