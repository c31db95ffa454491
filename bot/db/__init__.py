"""Storage: the models, the connections and the migrations."""
