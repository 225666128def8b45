"""What a viewer who is limited to some namespaces sees of each answer."""
