"""Reading and writing corpora, without Spark. `inputs` is the way in."""
