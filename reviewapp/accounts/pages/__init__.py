"""The pages of accounts. Each calls the same actions as the API."""
