"""What Prometheus and node_exporter spend on the samples that CoreAtlas is given. Doubts go in their favour."""
