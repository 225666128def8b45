"""Questions about history. Views are thin layers over these."""
