"""A node of 256 CPUs as a plain folder, with what the agent would find on a real one."""
