"""How the simulated fleet behaves. Everything follows from a seed; the caller supplies the passing of time."""
