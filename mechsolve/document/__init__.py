"""What a solution's pages hold, before any writer has made TeX of it."""
