"""What every stage stands on: files, threads, arrays and models on disk."""
