"""The parser study: does selected training data give a better parser for a genre?"""
