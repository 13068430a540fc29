"""Works out, from all the uses in a file together, what its units leave open."""
