"""Running the service as processes: workers, signals and connections."""
