"""The seeded work that CoreAtlas and its peers are given. docs/performance.md describes it."""
