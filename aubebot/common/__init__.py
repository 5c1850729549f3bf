"""What every layer uses: addresses, words, times, errors, limits and the environment."""
